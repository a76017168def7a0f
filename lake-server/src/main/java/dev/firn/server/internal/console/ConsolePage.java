package dev.firn.server.internal.console;

import dev.firn.server.internal.http.Caller;
import dev.firn.server.internal.http.Responses;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * The console's page, scripts and styles. They hold no data, so they are served without a token, and the page asks for
 * one: a browser cannot send a bearer token when it opens an address.
 */
public final class ConsolePage extends Handler.Abstract {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
            + " img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private record Asset(String type, ByteBuffer content) {}

    private final Map<String, Asset> assets = Map.of(
            "/", load("console.html", "text/html"),
            "/console/console.css", load("console.css", "text/css"),
            "/console/console.js", load("console.js", "text/javascript"),
            "/console/drawings.js", load("drawings.js", "text/javascript"),
            "/console/view.js", load("view.js", "text/javascript"));

    private static Asset load(String name, String type) {
        try (InputStream content = Objects.requireNonNull(ConsolePage.class.getResourceAsStream(name), name)) {
            return new Asset(type + "; charset=utf-8", ByteBuffer.wrap(content.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        String path = request.getHttpURI().getPath();
        Asset asset = assets.get(path);
        if (asset == null || !request.getMethod().equals("GET")) {
            return false;
        }
        if (path.equals("/") && !Caller.isKnown(request)) {
            response.setStatus(HttpStatus.UNAUTHORIZED_401);
        }
        response.getHeaders().put("Content-Security-Policy", POLICY);
        Responses.send(asset.type(), asset.content().asReadOnlyBuffer(), response, callback);
        return true;
    }
}
