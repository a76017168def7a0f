package dev.firn.it.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Processes that share nothing but a file-based catalog, each with a lakehouse of its own, commit to one table. */
class RacingOnAFolderCatalogIT {
    private static final int PROCESSES = 4;
    private static final int COMMITS = Integer.getInteger("race.commits", 100);

    @TempDir
    Path dir;

    @Test
    void noCommitIsLost() throws Exception {
        try (Lakehouse lake = open(dir, "reader");
                Session session = lake.session()) {
            link(session);
            session.executeScript("CREATE SCHEMA s; CREATE TABLE t (n INT)");
            List<Jvm> writers = new ArrayList<>();
            try {
                for (int i = 0; i < PROCESSES; i++) {
                    writers.add(Jvm.start(
                            List.of(),
                            "-Drace.commits=" + COMMITS,
                            Writer.class.getName(),
                            dir.toString(),
                            String.valueOf(i)));
                }
                for (Jvm writer : writers) {
                    writer.assertSucceeds();
                }
            } finally {
                writers.forEach(Jvm::close);
            }
            assertThat(session.query("SELECT n FROM t ORDER BY n").toList())
                    .extracting(Row::toString)
                    .isEqualTo(IntStream.range(0, PROCESSES * COMMITS)
                            .mapToObj(String::valueOf)
                            .toList());
            assertThat(session.table("t").iceberg().snapshots()).hasSize(PROCESSES * COMMITS);
        }
    }

    private static Lakehouse open(Path dir, String process) {
        return Lakehouse.builder()
                .set("engine_threads", "1")
                .set("default_volume", dir.resolve("shared").toString())
                .open(dir.resolve("lake-" + process).toString());
    }

    private static void link(Session session) {
        session.executeScript("""
                CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'SNOWFLAKE_MANAGED';
                CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'folder')""");
    }

    static final class Writer {
        public static void main(String[] arguments) {
            try (Lakehouse lake = open(Path.of(arguments[0]), arguments[1]);
                    Session session = lake.session()) {
                link(session);
                for (int i = 0; i < COMMITS; i++) {
                    session.execute("INSERT INTO s.t VALUES (?)", Integer.parseInt(arguments[1]) * COMMITS + i);
                }
            }
        }
    }
}
