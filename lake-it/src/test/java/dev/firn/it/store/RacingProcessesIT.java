package dev.firn.it.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Postgres;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Processes that share nothing but a lakehouse's location make it, and then commit to one table. */
class RacingProcessesIT {
    private static final int PROCESSES = 4;
    private static final int COMMITS = 100;

    @TempDir
    Path dir;

    @Test
    void noCommitIsLostInAFolder() throws Exception {
        race(dir.resolve("lake").toString());
    }

    @Test
    void noCommitIsLostInPostgres() throws Exception {
        race(Postgres.withLogin(Postgres.newDatabase()));
    }

    @Test
    void noCommitIsLostInABucket() throws Exception {
        race("s3://" + Minio.newBucket() + "/lake");
    }

    private void race(String location) throws Exception {
        List<Jvm> writers = new ArrayList<>();
        try {
            for (int i = 0; i < PROCESSES; i++) {
                writers.add(Jvm.start(List.of(), Writer.class.getName(), location, dir.toString(), String.valueOf(i)));
            }
            for (Jvm writer : writers) {
                writer.assertSucceeds();
            }
        } finally {
            writers.forEach(Jvm::close);
        }

        try (Lakehouse lake = open(location, dir, "reader");
                Session session = lake.session()) {
            assertThat(session.query("SELECT n FROM t ORDER BY n").toList())
                    .extracting(Row::toString)
                    .isEqualTo(IntStream.range(0, PROCESSES * COMMITS)
                            .mapToObj(String::valueOf)
                            .toList());
            assertThat(session.table("t").iceberg().snapshots()).hasSize(PROCESSES * COMMITS);
        }
    }

    private static Lakehouse open(String location, Path dir, String process) {
        Lakehouse.Builder builder = Lakehouse.builder()
                .set("engine_threads", "1")
                .set("cache_dir", dir.resolve("cache-" + process).toString())
                .set("scratch_dir", dir.resolve("scratch-" + process).toString());
        return (location.startsWith("jdbc:")
                        ? builder.set("default_volume", dir.resolve("tables").toString())
                        : builder)
                .open(location);
    }

    static final class Writer {
        public static void main(String[] arguments) {
            try (Lakehouse lake = open(arguments[0], Path.of(arguments[1]), arguments[2]);
                    Session session = lake.session()) {
                session.execute("CREATE TABLE IF NOT EXISTS t (n INT)");
                for (int i = 0; i < COMMITS; i++) {
                    session.execute("INSERT INTO t VALUES (?)", Integer.parseInt(arguments[2]) * COMMITS + i);
                }
            }
        }
    }
}
