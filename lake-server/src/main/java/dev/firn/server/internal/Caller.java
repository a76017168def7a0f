package dev.firn.server.internal;

import dev.firn.Session;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import java.util.Objects;
import org.eclipse.jetty.server.Request;

/** Whom a request is answered for. {@link Access} decides that before any handler sees the request. */
record Caller(Actor actor) {
    private static final String ATTRIBUTE = Caller.class.getName();

    static Caller of(Request request) {
        return (Caller) Objects.requireNonNull(request.getAttribute(ATTRIBUTE));
    }

    /** Only a handler that is open to all can meet a request without a caller. */
    static boolean isKnown(Request request) {
        return request.getAttribute(ATTRIBUTE) != null;
    }

    /** Starts a session that may do what the caller may. */
    Session session(OpenLakehouse lake) {
        return lake.session(actor);
    }

    void attachTo(Request request) {
        request.setAttribute(ATTRIBUTE, this);
    }
}
