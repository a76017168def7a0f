package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.server.LakehouseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** What {@code firn serve} does with events, in a process that dies at a chosen commit as if by SIGKILL. */
final class DoomedServer {
    private static final int KILLED = 137;

    /** Where it dies. */
    enum Point {
        /** The event is in the inbox, and its sender has not been told. */
        EVENT_STORED,
        /** The data files are written, and not committed. */
        ROWS_WRITTEN,
        /** The rows are committed, and the event is still in the inbox. */
        ROWS_COMMITTED
    }

    private DoomedServer() {}

    /**
     * Runs one until it dies.
     *
     * @param behind how slow its clock is, so that its leases have run out for the next process
     */
    static void run(Path lake, Point point, Duration behind) throws IOException, InterruptedException {
        Path log = lake.resolveSibling(point + ".log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DoomedServer.class.getName(),
                        lake.toString(),
                        point.name(),
                        behind.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(3, TimeUnit.MINUTES);
            assertThat(ended && process.exitValue() == KILLED)
                    .as("died at %s, saying: %s", point, Files.readString(log))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
    }

    static OpenLakehouse open(String lake, Duration behind, UnaryOperator<Metastore> metastore) {
        return OpenLakehouse.open(
                lake,
                Settings.of(Map.of(), System.getenv()),
                Instruments.of(Clock.offset(Clock.systemUTC(), behind.negated()))
                        .withMetastore(metastore));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        int port = Integer.parseInt(Environment.variable("FIRN_IT_WEBHOOK_PORT"));
        try (OpenLakehouse lake = open(
                        arguments[0],
                        Duration.parse(arguments[2]),
                        real -> new Dying(real, Point.valueOf(arguments[1])));
                LakehouseServer server = LakehouseServer.builder()
                        .port(port)
                        .token(Environment.variable("FIRN_IT_WEBHOOK_TOKEN"))
                        .onFailure(Throwable::printStackTrace)
                        .start(lake)) {
            lake.startScheduler();
            server.join();
        }
    }

    private record Dying(Metastore real, Point point) implements Metastore {
        @Override
        public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
            boolean rows = changes.stream()
                    .anyMatch(change -> change instanceof Change.Append event
                            && event.topic().startsWith("copy/"));
            boolean event = changes.stream()
                    .anyMatch(change -> change instanceof Change.Put put
                            && put.key().endsWith("/inbox")
                            && put.value().contains(".json"));
            dieIf(rows && point == Point.ROWS_WRITTEN);
            Outcome outcome = real.commit(id, conditions, changes);
            dieIf(outcome == Outcome.DONE && (point == Point.EVENT_STORED ? event : rows));
            return outcome;
        }

        private static void dieIf(boolean due) {
            if (due) {
                Runtime.getRuntime().halt(KILLED);
            }
        }

        @Override
        public View view() {
            return real.view();
        }

        @Override
        public boolean landed(String id) {
            return real.landed(id);
        }

        @Override
        public void close() {
            real.close();
        }
    }
}
