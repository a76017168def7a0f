package dev.firn.server.internal;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.access.Actor;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.server.handler.SizeLimitHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The HTTP server: one port, behind one {@link Authenticator} check, for all that it serves. */
public final class WebServer implements AutoCloseable {
    private static final int MAX_THREADS = 64;
    private static final long MAX_REQUEST_BYTES = 16L << 20;
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(20);

    /** Paths hold names with any characters, and never lead to files. */
    private static final UriCompliance NAMES = UriCompliance.DEFAULT.with(
            "NAMES",
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS);

    private final InetAddress address;
    private final Server jetty;
    private final ServerConnector connector;

    private WebServer(Authenticator access, int port, Routes routes) {
        address = access.address();
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS);
        threads.setName("firn-serve");
        jetty = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setUriCompliance(NAMES);
        connector = new ServerConnector(jetty, 1, 1, new HttpConnectionFactory(http));
        connector.setHost(address.getHostAddress());
        connector.setPort(port);
        jetty.addConnector(connector);
        SizeLimitHandler limited = new SizeLimitHandler(MAX_REQUEST_BYTES, -1);
        limited.setHandler(routes.guarded());
        jetty.setHandler(new GracefulHandler(new Gate(access, routes, limited)));
        jetty.setErrorHandler(new JsonErrorHandler());
        jetty.setStopTimeout(TIME_TO_FINISH.toMillis());
    }

    /** Starts listening. Port 0 stands for any free one. */
    public static WebServer start(Authenticator access, int port, Routes routes) {
        WebServer server = new WebServer(access, port, routes);
        try {
            server.jetty.start();
            return server;
        } catch (Exception e) {
            server.close();
            throw ErrorCode.INVALID_STATE
                    .error("Cannot listen on port " + port + " of "
                            + access.address().getHostAddress())
                    .withRemedy("If another program has it, choose another port.")
                    .causedBy(e);
        }
    }

    public URI uri() {
        String host = address.getAddress().length == 4
                ? address.getHostAddress()
                : "[" + (address.isLoopbackAddress() ? "::1" : address.getHostAddress()) + "]";
        return URI.create("http://" + host + ":" + connector.getLocalPort());
    }

    /** Waits until the server has stopped. */
    public void join() throws InterruptedException {
        jetty.join();
    }

    /** Takes no more requests, gives those under way some time to finish, and stops. */
    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (Exception e) {
            throw ErrorCode.CANCELLED
                    .error("The server stopped before it had answered every request")
                    .causedBy(e);
        }
    }

    private static final class Gate extends Handler.Sequence {
        private final Authenticator access;
        private final Handler open;
        private final Function<String, Optional<Actor>> users;

        Gate(Authenticator access, Routes routes, Handler content) {
            super(routes.open(), content);
            this.users = routes.users();
            this.access = access;
            this.open = routes.open();
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) throws Exception {
            try {
                access.admit(request, users).attachTo(request);
            } catch (Authenticator.Refusal refusal) {
                if (refusal.status() == HttpStatus.UNAUTHORIZED_401) {
                    response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
                    if (open.handle(request, response, callback)) {
                        return true;
                    }
                }
                Response.writeError(request, response, callback, refusal.status(), refusal.getMessage());
                return true;
            }
            return super.handle(request, response, callback);
        }
    }
}
