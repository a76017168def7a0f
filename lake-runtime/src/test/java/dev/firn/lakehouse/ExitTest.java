package dev.firn.lakehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.util.ThreadPools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work that is under way when the JVM begins to exit can finish. */
class ExitTest {
    @Test
    void statementsOutliveIcebergsThreads(@TempDir Path folder) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Exiting.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        try (Lakehouse lake = Lakehouse.open(folder.toString())) {
            assertThat(Lakes.rows(lake.session(), "SELECT total FROM d")).containsExactly("15");
        }
    }

    /** Ends the pool as Iceberg's shutdown hook does, which takes a JVM of its own. */
    static final class Exiting {
        private Exiting() {}

        public static void main(String[] arguments) {
            ThreadPools.getWorkerPool().shutdown();
            try (Lakehouse lake = Lakehouse.open(arguments[0])) {
                lake.session().executeScript("""
                    CREATE TABLE t AS SELECT 1 n;
                    CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) total FROM t;
                    INSERT INTO t VALUES (2);
                    INSERT INTO t VALUES (3);
                    UPDATE t SET n = 10 WHERE n = 1;
                    ALTER DYNAMIC TABLE d REFRESH""");
            }
        }
    }
}
