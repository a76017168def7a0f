package dev.firn.sql.spi.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** CREATE OR ALTER deploys nothing if two texts have the same tokens, so a false match loses a change. */
class SameTokensTest {
    @Test
    void theCaseOfAKeyOrAFieldMatters() {
        for (String sql : List.of(
                "v:key",
                "v:a.key",
                "v:\"a\".key",
                "v[0].key",
                "(v:a).key",
                "GET(v, 'a').key",
                "$1.key",
                "t.$1.a.key",
                "v:a::OBJECT.key",
                "{'a': 1}.key",
                "CASE WHEN a THEN v END.key",
                "v::OBJECT(key INT)",
                "v::OBJECT(a NUMBER(5, 2), key INT)",
                "@s/key",
                "'key'",
                "\"key\"")) {
            assertThat(Parser.sameTokens(sql, sql.replace("key", "Key")))
                    .as(sql)
                    .isFalse();
        }
    }

    @Test
    void theCaseOfANameDoesNot() {
        for (String sql : List.of(
                "name",
                "t.name",
                "\"d\".s.name",
                "d..name",
                "f(v:a, name)",
                "v:a + t.name",
                "v::OBJECT(a INT), name",
                "@name/a")) {
            assertThat(Parser.sameTokens(sql, " " + sql.replace("name", "Name") + " -- again"))
                    .as(sql)
                    .isTrue();
        }
    }
}
