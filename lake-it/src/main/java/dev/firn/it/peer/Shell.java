package dev.firn.it.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.it.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The process of a peer, which ends with this JVM. It reads one request a line, as JSON, and answers each with one line:
 * {@code {"rows": [[...]]}} or {@code {"error": "..."}}. A cell is null, text, or an array or object of cells.
 */
final class Shell {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String name;
    private final Path log;
    private final Process process;

    Shell(String name, ProcessBuilder builder) throws IOException {
        this.name = name;
        this.log = Environment.work().resolve(name + ".log");
        this.process = builder.directory(Environment.work().toFile())
                .redirectError(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** Returns options for an engine's JVM: to start soon for tests, and to run fast for benchmarks. */
    static String[] tuning() {
        return System.getenv("FIRN_IT_BENCH") == null
                ? new String[] {"-Xmx3g", "-XX:TieredStopAtLevel=1"}
                : new String[] {"-Xmx7g", "-XX:TieredStopAtLevel=4"};
    }

    long pid() {
        return process.pid();
    }

    void stop() {
        process.destroyForcibly().onExit().join();
    }

    /** Returns the path of a file under {@code lake-it/peers}. */
    static String source(String path) {
        return Path.of(Environment.variable("FIRN_IT_PEERS"), path).toString();
    }

    static String newCatalogName() {
        return "lake_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }

    /** Returns the class path in the file that a variable names. */
    static String classPath(String variable) throws IOException {
        return Files.readString(Path.of(Environment.variable(variable)));
    }

    /** Returns the rows of the answer, with {@code |} between cells, {@code NULL} for null, and JSON for nested values. */
    synchronized List<String> ask(Object request) {
        JsonNode answer = exchange(request);
        if (answer.has("error")) {
            throw new IllegalStateException(
                    name + " failed on " + request + ": " + answer.get("error").asText());
        }
        return answer.get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(Shell::text).collect(Collectors.joining("|")))
                .toList();
    }

    private static String text(JsonNode cell) {
        return cell.isNull() ? "NULL" : cell.isTextual() ? cell.asText() : cell.toString();
    }

    private JsonNode exchange(Object request) {
        try {
            Writer requests = process.outputWriter(UTF_8);
            requests.write(JSON.writeValueAsString(request) + "\n");
            requests.flush();
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw new IllegalStateException(name + " has stopped:\n" + Files.readString(log));
            }
            return JSON.readTree(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
