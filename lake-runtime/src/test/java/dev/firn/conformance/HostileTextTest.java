package dev.firn.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Text that no one would write on purpose. */
class HostileTextTest extends Queries {
    private static final List<String> QUERIES = List.of(
            "SELECT s , SUM ( n ) AS x , COUNT ( DISTINCT d ) FROM t WHERE n > 1 AND s LIKE 'a%' GROUP BY ROLLUP ( s ) HAVING x > 0 ORDER BY 1 DESC LIMIT 5",
            "SELECT a . n , b . v : k :: INT FROM t a LEFT JOIN t b ON a . n = b . n + 1 WHERE a . d BETWEEN '2020-01-01' AND CURRENT_DATE",
            "SELECT n , LAG ( s , 1 ) OVER ( PARTITION BY d ORDER BY n ) , AVG ( f ) OVER ( ORDER BY n RANGE BETWEEN 1 PRECEDING AND CURRENT ROW ) FROM t QUALIFY RANK ( ) OVER ( ORDER BY v ) < 3",
            "WITH r ( i ) AS ( SELECT n FROM t UNION SELECT 2.5 ) SELECT i / 3 , CASE WHEN i IN ( 1 , NULL ) THEN 'a' ELSE NULL END FROM r",
            "SELECT ( SELECT MAX ( n ) FROM t WHERE s = o . s ) , EXISTS ( SELECT 1 FROM t WHERE f < o . f ) FROM t o WHERE n NOT IN ( SELECT n * 2 FROM t )",
            "SELECT * FROM ( SELECT s , n , f FROM t ) PIVOT ( SUM ( f ) FOR s IN ( 'a' , 'b' ) ) ORDER BY n",
            "SELECT COALESCE ( n , f , 0 ) , GREATEST ( d , d + 1 ) , x . value FROM t , LATERAL FLATTEN ( v ) x",
            "SELECT DISTINCT * EXCLUDE v FROM t a ASOF JOIN ( SELECT n AS m FROM t ) MATCH_CONDITION ( n >= m )");
    private static final List<String> OPERANDS = List.of(
            "n",
            "s",
            "f",
            "d",
            "v",
            "NULL",
            "TRUE",
            "0",
            "-1",
            "1e30",
            "''",
            "( SELECT n FROM t )",
            "SUM ( n )",
            "[ ]",
            "x'00'");
    private static final List<String> NASTY = List.of(
            "'",
            "\"",
            "\\",
            "\\'",
            "'; DROP TABLE t; --",
            "/* */",
            "*/",
            "--",
            "//",
            "$$",
            "a\0b",
            "\n",
            "#1 #* #T",
            "%s",
            "$1",
            "?",
            "\uD83D\uDE00");

    @Test
    void mutatedQueriesGiveAnswersOrFirnsOwnErrors() {
        session.execute("CREATE TABLE t AS SELECT $1::INT n, $2 s, $3::FLOAT f, $4::DATE d, PARSE_JSON($5) v"
                + " FROM VALUES (1, 'a', 0.5, '2024-01-01', '{\"k\":1}'), (2, 'b', NULL, NULL, '[1]')");
        QUERIES.forEach(session::execute);
        List<String> words =
                QUERIES.stream().flatMap(query -> Stream.of(query.split(" "))).toList();
        Random random = new Random(7);
        List<String> internal = new ArrayList<>();
        for (int i = 0; i < Integer.getInteger("mutations", 600); i++) {
            String sql = mutate(any(QUERIES, random), words, random);
            try {
                session.execute(sql);
            } catch (FirnException e) {
                if (e.code() == ErrorCode.INTERNAL) {
                    internal.add(sql + "\n" + e.getCause());
                }
            }
        }
        assertThat(internal).isEmpty();
    }

    /** Most changes swap one operand for another, as those get past the parser. */
    private static String mutate(String query, List<String> words, Random random) {
        List<String> tokens = new ArrayList<>(List.of(query.split(" ")));
        List<Integer> operands = IntStream.range(0, tokens.size())
                .filter(i -> tokens.get(i).matches("[nsfdvi]|[\\d'].*"))
                .boxed()
                .toList();
        int at = random.nextInt(tokens.size());
        switch (random.nextInt(6)) {
            case 0 -> tokens.remove(at);
            case 1 -> tokens.add(at, any(words, random));
            case 2 -> tokens.set(at, any(random.nextBoolean() ? words : NASTY, random));
            default ->
                random.ints(1 + random.nextInt(2), 0, operands.size())
                        .boxed()
                        .toList()
                        .forEach(i -> tokens.set(operands.get(i), any(OPERANDS, random)));
        }
        return String.join(" ", tokens);
    }

    @Test
    void namesAndStringsStayText() {
        assertThatThrownBy(() -> session.execute("CREATE TABLE nul (\"a\0b\" INT)"))
                .hasFieldOrPropertyWithValue("code", ErrorCode.SYNTAX_ERROR);
        List<String> labels = NASTY.stream().map(text -> text.replace("\0", "")).toList();
        List<String> names = labels.stream().map(Name::quote).toList();
        List<String> literals = NASTY.stream()
                .map(text -> "'" + text.replace("\\", "\\\\").replace("'", "''") + "'")
                .toList();
        String table = Name.quote("x'); --\\ /* \"");
        session.execute(
                "CREATE TABLE " + table + " (" + list(names.size(), i -> names.get(i) + " VARCHAR", ", ") + ")");
        session.execute("INSERT INTO " + table + " VALUES (" + String.join(", ", literals) + ")");
        for (int i = 0; i < NASTY.size(); i++) {
            String name = names.get(i);
            Row row = session.query(
                            "SELECT " + name + ", " + name + " || ? FROM " + table + " WHERE " + name + " = "
                                    + literals.get(i),
                            NASTY.get(i))
                    .toList()
                    .get(0);
            assertThat(row.fields().get(0).name()).isEqualTo(labels.get(i));
            assertThat(row.values()).containsExactly(NASTY.get(i), NASTY.get(i).repeat(2));
        }
    }
}
