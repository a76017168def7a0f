package dev.firn.cli.internal.server;

import java.util.Objects;
import org.eclipse.jetty.server.Request;

/** Whom a request is answered for. {@link Access} decides that before any handler sees the request. */
record Caller(String role) {
    private static final String ATTRIBUTE = Caller.class.getName();

    static Caller of(Request request) {
        return (Caller) Objects.requireNonNull(request.getAttribute(ATTRIBUTE));
    }

    void attachTo(Request request) {
        request.setAttribute(ATTRIBUTE, this);
    }
}
