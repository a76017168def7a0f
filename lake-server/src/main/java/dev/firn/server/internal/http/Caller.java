package dev.firn.server.internal.http;

import dev.firn.Session;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.server.internal.Authenticator;
import java.util.Objects;
import org.eclipse.jetty.server.Request;

/** Whom a request is answered for. {@link Authenticator} decides that before any handler sees the request. */
public record Caller(Actor actor) {
    private static final String ATTRIBUTE = Caller.class.getName();

    public static Caller of(Request request) {
        return (Caller) Objects.requireNonNull(request.getAttribute(ATTRIBUTE));
    }

    /** Only a handler that is open to all can meet a request without a caller. */
    public static boolean isKnown(Request request) {
        return request.getAttribute(ATTRIBUTE) != null;
    }

    /** Starts a session that may do what the caller may. */
    public Session session(OpenLakehouse lake) {
        return lake.session(actor);
    }

    public void attachTo(Request request) {
        request.setAttribute(ATTRIBUTE, this);
    }
}
