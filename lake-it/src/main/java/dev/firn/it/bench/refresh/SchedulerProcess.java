package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import java.io.IOException;
import java.nio.file.Path;

/** Runs the scheduler of the lakehouse that its argument names, until its input ends. */
final class SchedulerProcess {
    private SchedulerProcess() {}

    static Process start(Path lake) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SchedulerProcess.class.getName(),
                        lake.toString())
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    public static void main(String[] arguments) throws IOException {
        try (Lakehouse lake = Lakehouse.open(arguments[0])) {
            lake.addRefreshListener(report -> report.failure().ifPresent(System.err::println));
            lake.startScheduler();
            System.in.readAllBytes();
        }
    }
}
