package dev.firn.it.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** One bucket, with the faults that MinIO cannot be made to show. Like older servers, it refuses batch deletes. */
final class FakeS3 implements AutoCloseable {
    final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
    volatile boolean ignoresConditions;

    /** Runs once, before the next write to the metastore's log is looked at. */
    final AtomicReference<Runnable> beforeCommit = new AtomicReference<>();

    /** How many of the next writes to the log are answered with 503, whatever came of them. */
    final AtomicInteger answersToLose = new AtomicInteger();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    FakeS3() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setExecutor(threads);
        server.createContext("/bucket", exchange -> {
            try (exchange) {
                handle(exchange);
            }
        });
        server.start();
    }

    String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        String key = exchange.getRequestURI().getPath().replaceFirst("/bucket/?", "");
        switch (exchange.getRequestMethod()) {
            case "PUT" -> exchange.sendResponseHeaders(put(key, exchange), -1);
            case "GET", "HEAD" ->
                get(key.isEmpty() ? listing(exchange.getRequestURI().getRawQuery()) : objects.get(key), exchange);
            case "DELETE" -> {
                objects.remove(key);
                exchange.sendResponseHeaders(204, -1);
            }
            default -> exchange.sendResponseHeaders(400, -1);
        }
    }

    private int put(String key, HttpExchange exchange) throws IOException {
        byte[] content = unchunked(exchange.getRequestBody().readAllBytes());
        boolean commit = key.matches(".*/log/\\d+\\.json");
        if (commit) {
            Optional.ofNullable(beforeCommit.getAndSet(null)).ifPresent(Runnable::run);
        }
        int status = 200;
        if (ignoresConditions || !exchange.getRequestHeaders().containsKey("If-None-Match")) {
            objects.put(key, content);
        } else if (objects.putIfAbsent(key, content) != null) {
            status = 412;
        }
        return commit && answersToLose.getAndUpdate(left -> Math.max(left - 1, 0)) > 0 ? 503 : status;
    }

    /** Without TLS, the SDK signs a body chunk by chunk. */
    private static byte[] unchunked(byte[] body) {
        String text = new String(body, StandardCharsets.ISO_8859_1);
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (int at = 0; at < body.length; ) {
            int size = Integer.parseInt(text.substring(at, text.indexOf(';', at)), 16);
            int start = text.indexOf('\n', at) + 1;
            content.write(body, start, size);
            at = start + size + 2;
        }
        return content.toByteArray();
    }

    private static void get(byte[] content, HttpExchange exchange) throws IOException {
        if (content == null) {
            exchange.sendResponseHeaders(404, -1);
            return;
        }
        exchange.getResponseHeaders().add("ETag", "same");
        exchange.getResponseHeaders().add("Last-Modified", "Thu, 01 Jan 2026 00:00:00 GMT");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.getResponseHeaders().add("Content-Length", String.valueOf(content.length));
            exchange.sendResponseHeaders(200, -1);
        } else {
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content);
        }
    }

    private byte[] listing(String query) {
        String prefix = URLDecoder.decode(query.replaceFirst(".*prefix=([^&]*).*", "$1"), UTF_8);
        return objects.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
                .map(object -> "<Contents><Key>" + object.getKey() + "</Key><Size>" + object.getValue().length
                        + "</Size><ETag>same</ETag><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>")
                .collect(Collectors.joining("", "<ListBucketResult>", "</ListBucketResult>"))
                .getBytes(UTF_8);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
