package dev.firn.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTCatalog;

/** A lakehouse with a session, and a server for it on 127.0.0.1. */
final class ServedLake implements AutoCloseable {
    final List<RuntimeException> faults = new CopyOnWriteArrayList<>();
    final Session session;
    final Routes routes;

    private final OpenLakehouse lake;
    private final WebServer server;
    private final List<RESTCatalog> clients = new ArrayList<>();

    ServedLake(Path folder, boolean writable, Optional<String> token, Instruments instruments) throws IOException {
        lake = OpenLakehouse.open(folder.toString(), Settings.of(Map.of(), Map.of()), instruments);
        session = lake.session();
        routes = Routes.of(lake, writable, List.of("/imports"), faults::add);
        server = WebServer.start(new Authenticator(InetAddress.getByName("127.0.0.1"), token), 0, routes);
    }

    RESTCatalog client(Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(more);
        properties.put("uri", server.uri().toString());
        properties.put("io-impl", LocalIo.class.getName());
        RESTCatalog client = new RESTCatalog();
        clients.add(client);
        client.initialize("lake", properties);
        return client;
    }

    String host() {
        return server.uri().getAuthority();
    }

    /** Sends exactly this request, which an HTTP client would not, and returns the whole response. */
    String send(String target, String body, String... headers) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", server.uri().getPort())) {
            String head = target + " HTTP/1.1\r\n" + String.join("\r\n", headers)
                    + "\r\nConnection: close\r\nContent-Length: " + body.length();
            socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    String request(String target, String body) throws IOException {
        return send(target, body, "Host: " + host());
    }

    void sql(String... statements) {
        Stream.of(statements).forEach(session::execute);
    }

    List<String> rows(String query) {
        return session.query(query).toList().stream().map(Row::toString).toList();
    }

    @Override
    public void close() throws IOException {
        for (RESTCatalog client : clients) {
            client.close();
        }
        server.close();
        lake.close();
    }
}
