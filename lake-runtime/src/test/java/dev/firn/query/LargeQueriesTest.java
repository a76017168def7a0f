package dev.firn.query;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.testing.Lakes;
import java.nio.file.Path;
import java.util.Iterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work that is larger than the engine's memory. */
class LargeQueriesTest {
    /** Each side has a million rows of 150 bytes. */
    private static final String JOIN = """
            SELECT COUNT(*), COUNT(CASE WHEN a.body < b.body THEN 1 END) FROM wide a JOIN wide b ON a.id = 999999 - b.id""";

    @TempDir
    Path dir;

    private Lakehouse open(String scratchSize) {
        return Lakehouse.builder()
                .set("engine_memory", "100MB")
                .set("engine_threads", "1")
                .set("scratch_size", scratchSize)
                .open(dir.toString());
    }

    @Test
    void aJoinThatDoesNotFitInMemorySpills() {
        try (Lakehouse lake = open("2GB");
                Session session = lake.session()) {
            session.execute(Lakes.THOUSAND);
            session.execute("CREATE TABLE ids AS SELECT a.n * 1000 + b.n AS id FROM k a, k b");
            session.execute(
                    "CREATE VIEW wide AS SELECT id, '" + ".".repeat(143) + "' || (id + 1000000) AS body FROM ids");

            assertThat(rows(session, JOIN)).containsExactly("1000000|500000");
        }
        // With no room to spill to, the same join fails: so above it did spill.
        try (Lakehouse lake = open("1MB");
                Session session = lake.session()) {
            assertThatThrownBy(() -> session.execute(JOIN))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.OUT_OF_RESOURCES);
            assertThat(rows(session, "SELECT COUNT(*) FROM ids")).containsExactly("1000000");
        }
    }

    @Test
    void theFirstOfAMillionMillionRowsArriveWhileOtherStatementsRun() {
        try (Lakehouse lake = open("1MB");
                Session session = lake.session()) {
            session.execute(Lakes.THOUSAND);
            try (Rows endless = session.query("SELECT a.n + b.n + c.n + d.n FROM k a, k b, k c, k d")) {
                Iterator<Row> rows = endless.iterator();
                assertThat(rows.next().get(0)).isInstanceOf(Number.class);
                assertThat(rows(session, "SELECT COUNT(*) FROM k")).containsExactly("1000");
                for (int i = 0; i < 100_000; i++) {
                    rows.next();
                }

                session.cancel();
                assertThatThrownBy(rows::next).hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
            }
        }
    }
}
