package dev.firn.it.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.it.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Headless Chromium, driven over the WebDriver protocol. It can reach only 127.0.0.1. Elements are named by XPath. */
public final class Chromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
    private static final int PATIENCE_MILLIS = 120_000;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Process driver;
    private final String session;

    public Chromium() throws IOException {
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectError(Environment.work().resolve("chromedriver.log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        String sessions = driver.inputReader(UTF_8)
                .lines()
                .flatMap(line -> STARTED.matcher(line).results())
                .map(port -> "http://127.0.0.1:" + port.group(1) + "/session")
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("chromedriver did not start"));
        Map<String, Object> wanted = Map.of(
                "goog:chromeOptions", Map.of("args", arguments()), "timeouts", Map.of("implicit", PATIENCE_MILLIS));
        session = sessions + "/"
                + post(sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                        .get("sessionId")
                        .asText();
    }

    private static List<String> arguments() throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1200,1100",
                "--user-data-dir=" + Files.createTempDirectory(Environment.work(), "chromium")));
        if (System.getProperty("user.name").equals("root")) {
            arguments.add("--no-sandbox"); // It does not start as root otherwise.
        }
        return arguments;
    }

    public void open(String address) {
        post(session + "/url", Map.of("url", address));
    }

    /** Waits until the page has an element. */
    public void await(String path) {
        post(session + "/element", Map.of("using", "xpath", "value", path));
    }

    /** Finds the element and clicks it in one step, as the page may replace it at any time. */
    public void click(String path) {
        await(path);
        run(
                "document.evaluate(arguments[0], document).iterateNext().dispatchEvent(new MouseEvent('click', {bubbles: true}))",
                path);
    }

    /** Runs the body of a function in the page, and returns its result. */
    public JsonNode run(String script, Object... arguments) {
        return post(session + "/execute/sync", Map.of("script", script, "args", arguments));
    }

    /** Returns what the window shows, as PNG. */
    public byte[] screenshot() {
        return Base64.getDecoder()
                .decode(send(HttpRequest.newBuilder(URI.create(session + "/screenshot"))
                                .build())
                        .asText());
    }

    private JsonNode post(String address, Object body) {
        return send(HttpRequest.newBuilder(URI.create(address))
                .POST(HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString()))
                .build());
    }

    private JsonNode send(HttpRequest request) {
        HttpResponse<String> response =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        if (response.statusCode() != 200) {
            throw new IllegalStateException("Chromium failed: " + response.body());
        }
        try {
            return JSON.readTree(response.body()).get("value");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        driver.descendants().forEach(ProcessHandle::destroyForcibly);
        driver.destroyForcibly();
    }
}
