package dev.firn.it.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another JVM, with the class path of this one. Closing it ends it. */
record Jvm(Process process, Path log) implements AutoCloseable {
    /** Starts a main class or source file. The jars, if any, come first on its class path. */
    static Jvm start(List<String> jars, String... mainAndArguments) throws IOException {
        List<String> classPath = new ArrayList<>(jars);
        classPath.add(System.getProperty("java.class.path"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                String.join(File.pathSeparator, classPath)));
        command.addAll(List.of(mainAndArguments));
        Path log = Files.createTempFile(Environment.work(), "jvm", ".log");
        return new Jvm(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                log);
    }

    void assertSucceeds() throws IOException, InterruptedException {
        int status = process.waitFor();
        assertThat(status).as(Files.readString(log)).isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
