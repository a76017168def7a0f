package dev.firn.server.internal.http;

import dev.firn.Session;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.runtime.spi.HostedLakehouse;
import java.util.Objects;
import org.eclipse.jetty.server.Request;

/** Who has sent a request. The server works that out before any handler sees the request. */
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
    public Session session(HostedLakehouse lake) {
        return lake.session(actor);
    }

    public void attachTo(Request request) {
        request.setAttribute(ATTRIBUTE, this);
    }
}
