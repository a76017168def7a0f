package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Flink SQL in streaming mode, with its cluster in one JVM of its own. Only the benchmark of refreshes installs it. */
public final class Flink implements AutoCloseable {
    private final Shell shell;

    private Flink(Shell shell) {
        this.shell = shell;
    }

    /** Starts it with the heap that Spark and Trino get, as it holds every row of a join there. */
    public static Flink start() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx7g",
                "-Djava.io.tmpdir=" + Environment.work()));
        Stream.of("java.lang", "java.nio", "java.util")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of("-cp", Shell.classPath("FIRN_IT_FLINK"), Shell.source("flink/FlinkShell.java")));
        return new Flink(new Shell("Flink", new ProcessBuilder(command)));
    }

    /** Runs DDL, or starts the job of an INSERT, which goes on until it fails or this is closed. */
    public void sql(String statement) {
        shell.ask(statement);
    }

    /** Fails, with Flink's log, if a job has failed. */
    public void requireRunning() {
        shell.ask("");
    }

    public long pid() {
        return shell.pid();
    }

    @Override
    public void close() {
        shell.stop();
    }
}
