package dev.firn.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.Main;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code firn serve}, in a process of its own on a free port of 127.0.0.1. */
final class FirnServer implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("http://127\\.0\\.0\\.1:\\d+");

    private final Process process;
    private final StringBuffer said = new StringBuffer();
    private final CompletableFuture<String> uri = new CompletableFuture<>();
    private final Thread listener = new Thread(this::listen);

    /** The variables are those of the lakehouse's settings, and the token. */
    FirnServer(Path lake, Map<String, String> variables, String... options) throws IOException {
        this(
                lake,
                variables,
                Stream.concat(Stream.of("--no-scheduler"), Stream.of(options)).toList());
    }

    /** Starts one that runs the scheduler too. */
    static FirnServer scheduling(Path lake) throws IOException {
        return new FirnServer(lake, Map.of(), List.of());
    }

    FirnServer(String location) throws IOException {
        this(location, Map.of(), List.of("--no-scheduler"));
    }

    FirnServer(Path lake, Map<String, String> variables, List<String> options) throws IOException {
        this(lake.toString(), variables, options);
    }

    private FirnServer(String lake, Map<String, String> variables, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--lake=" + lake));
        command.addAll(options);
        if (options.stream().noneMatch(option -> option.startsWith("--port="))) {
            command.add("--port=0");
        }
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("FIRN_"));
        builder.environment().putAll(variables);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        listener.start();
    }

    private void listen() {
        process.inputReader(UTF_8).lines().forEach(line -> {
            said.append(line).append('\n');
            ADDRESS.matcher(line).results().forEach(address -> uri.complete(address.group()));
        });
        uri.completeExceptionally(new IllegalStateException("firn serve did not start:\n" + said));
    }

    /** Waits until the server listens. */
    String uri() {
        return uri.join();
    }

    /** Sends SIGTERM, waits for the end, and returns all that the server printed. */
    String stop() {
        process.toHandle().destroy();
        process.onExit().join();
        try {
            listener.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return said.toString();
    }

    @Override
    public void close() {
        stop();
    }
}
