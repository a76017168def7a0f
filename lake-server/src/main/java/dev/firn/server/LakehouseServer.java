package dev.firn.server;

import dev.firn.Lakehouse;
import dev.firn.api.ErrorCode;
import dev.firn.runtime.spi.HostedLakehouse;
import dev.firn.server.internal.Authenticator;
import dev.firn.server.internal.Routes;
import dev.firn.server.internal.WebServer;
import dev.firn.server.internal.http.Responses;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The server of {@code firn serve}, inside a job: an Iceberg REST catalog over a lakehouse, with the console, metrics and
 * webhooks.
 *
 * <pre>{@code
 * try (LakehouseServer server = LakehouseServer.builder().port(8181).start(lake)) {
 *     server.join();
 * }
 * }</pre>
 *
 * <p>By default it listens on 127.0.0.1 alone, and is read-only. It runs no jobs; for those, call {@link
 * Lakehouse#startScheduler()}. Its threads keep the JVM alive until it is closed.
 */
public final class LakehouseServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LakehouseServer.class);

    private final WebServer server;
    private final URI uri;

    private LakehouseServer(WebServer server) {
        this.server = server;
        this.uri = server.uri();
    }

    /** Returns a builder with the default options. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the address that clients connect to, with the port that was chosen. */
    public URI uri() {
        return uri;
    }

    /** Waits until the server has been closed. */
    public void join() throws InterruptedException {
        server.join();
    }

    /** Takes no more requests, gives those under way 20 seconds to finish, and stops. The lakehouse stays open. */
    @Override
    public void close() {
        server.close();
    }

    /** The options of a server that is yet to be started. */
    public static final class Builder {
        private static final int LAST_PORT = 65535;

        private final List<String> importFolders = new ArrayList<>();
        private String host = "127.0.0.1";
        private int port = 8181;
        private Optional<String> token = Optional.empty();
        private boolean allowWrites;
        private Consumer<RuntimeException> onFailure = failure -> LOG.warn("A request failed", failure);

        private Builder() {}

        /** Sets the address to listen on, 127.0.0.1 by default. Any address but loopback needs a {@link #token}. */
        public Builder host(String address) {
            host = address;
            return this;
        }

        /** Sets the port, 8181 by default. With 0 any free port is taken, which {@link LakehouseServer#uri} tells. */
        public Builder port(int number) {
            port = number;
            return this;
        }

        /**
         * Makes every request show a bearer token: this one, which acts as ACCOUNTADMIN, or a user's own. Without a token,
         * any program on this machine acts as ACCOUNTADMIN.
         *
         * @param secret at least 16 ASCII characters. Null is refused, so that a secret which has gone missing opens nothing.
         */
        public Builder token(String secret) {
            token = Optional.of(Objects.requireNonNullElse(secret, ""));
            return this;
        }

        /** Lets clients create, change and drop tables and schemas, and the console refresh, suspend and resume. */
        public Builder allowWrites(boolean allow) {
            allowWrites = allow;
            return this;
        }

        /**
         * Lets clients add data files that are in this folder to tables. It may be called several times, and needs {@link
         * #allowWrites}.
         *
         * @param folder an absolute path or a URL
         */
        public Builder allowFilesIn(String folder) {
            importFolders.add(folder);
            return this;
        }

        /** Tells a listener of each failure that is not a client's fault, in place of logging it. */
        public Builder onFailure(Consumer<RuntimeException> listener) {
            onFailure = listener;
            return this;
        }

        /** Refuses bad options as {@link #start} would, for a caller that has not opened its lakehouse yet. */
        public Builder validate() {
            authenticator();
            return this;
        }

        /** Starts serving a lakehouse, which the caller closes after the server. */
        public LakehouseServer start(Lakehouse lake) {
            Authenticator authenticator = authenticator();
            Routes routes = Routes.of(HostedLakehouse.of(lake), allowWrites, List.copyOf(importFolders), onFailure);
            return new LakehouseServer(WebServer.start(authenticator, port, routes));
        }

        private Authenticator authenticator() {
            if (port < 0 || port > LAST_PORT) {
                throw ErrorCode.INVALID_OPTION.error("The port must be from 0 to " + LAST_PORT);
            }
            if (!importFolders.isEmpty() && !allowWrites) {
                throw ErrorCode.INVALID_OPTION
                        .error("Clients can add files only to a server that allows writes")
                        .withRemedy(Responses.HOW_TO_ALLOW_WRITES);
            }
            if (!importFolders.stream().allMatch(folder -> folder.matches("/.*|\\w+:/.*[^/].*"))) {
                throw ErrorCode.INVALID_OPTION.error(
                        "A folder that files may be added from is an absolute path or a URL");
            }
            try {
                return new Authenticator(InetAddress.getByName(host), token);
            } catch (UnknownHostException e) {
                throw ErrorCode.INVALID_OPTION
                        .error("The host " + host + " is not a known address")
                        .causedBy(e);
            }
        }
    }
}
