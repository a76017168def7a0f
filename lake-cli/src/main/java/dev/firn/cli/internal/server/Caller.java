package dev.firn.cli.internal.server;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Name;
import java.util.Objects;
import org.eclipse.jetty.server.Request;

/** Whom a request is answered for. {@link Access} decides that before any handler sees the request. */
record Caller(String role) {
    private static final String ATTRIBUTE = Caller.class.getName();

    static Caller of(Request request) {
        return (Caller) Objects.requireNonNull(request.getAttribute(ATTRIBUTE));
    }

    /** Only a handler that is open to all can meet a request without a caller. */
    static boolean isKnown(Request request) {
        return request.getAttribute(ATTRIBUTE) != null;
    }

    /** Starts a session that may do what the caller may. */
    Session session(Lakehouse lake) {
        Session session = lake.session();
        try {
            session.execute("USE ROLE " + Name.quote(role));
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    void attachTo(Request request) {
        request.setAttribute(ATTRIBUTE, this);
    }
}
