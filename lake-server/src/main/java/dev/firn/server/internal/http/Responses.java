package dev.firn.server.internal.http;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Sends bodies that no browser may keep, or take for another type. */
public final class Responses {
    public static final String HOW_TO_ALLOW_WRITES =
            "Start firn serve with --allow-writes, or a LakehouseServer with allowWrites(true).";

    private Responses() {}

    public static void send(String type, ByteBuffer body, Response response, Callback callback) {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
        response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
        response.getHeaders().put("X-Content-Type-Options", "nosniff");
        response.write(true, body, callback);
    }
}
