package dev.firn.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.User;
import dev.firn.server.internal.http.Caller;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/**
 * Decides who has sent a request. A user's token stands for that user, and the server's own token for the lakehouse's
 * opener.
 *
 * <p>A server without a token takes every program on this machine for the opener. It refuses web pages that a local
 * browser has open: their requests come from another origin, or name a host that the site has pointed at this machine.
 */
public final class Authenticator {
    private static final int SHORTEST_TOKEN = 16;
    private static final Pattern TOKEN = Pattern.compile("[!-~]{" + SHORTEST_TOKEN + ",}");
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

    private final InetAddress address;
    private final Optional<String> token;

    /** Why a request is not answered. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        private final int status;

        Refusal(int status, String reason) {
            super(reason);
            this.status = status;
        }

        int status() {
            return status;
        }
    }

    /** Fails if the address is beyond this machine and there is no token. Nothing is bound yet. */
    public Authenticator(InetAddress address, Optional<String> token) {
        if (token.isEmpty() && !address.isLoopbackAddress()) {
            throw ErrorCode.INVALID_OPTION
                    .error("Serving on " + address.getHostAddress() + " needs a token")
                    .withRemedy("Give firn serve FIRN_TOKEN or --token-file, or a LakehouseServer a token.");
        }
        if (token.isPresent() && !TOKEN.matcher(token.get()).matches()) {
            throw ErrorCode.INVALID_OPTION
                    .error("A token is at least " + SHORTEST_TOKEN + " ASCII characters, with no spaces")
                    .withRemedy("Make one with: openssl rand -hex 32.");
        }
        this.address = address;
        this.token = token;
    }

    InetAddress address() {
        return address;
    }

    /**
     * Returns who has sent a request.
     *
     * @param users says whom a user's token stands for
     */
    Caller admit(Request request, Function<String, Optional<Actor>> users) throws Refusal {
        if (token.isEmpty()) {
            checkLocal(request);
        }
        Matcher bearer = BEARER.matcher(header(request, "Authorization").orElse(""));
        String shown = bearer.matches() ? bearer.group(1) : "";
        Optional<Actor> actor = User.isSecret(shown)
                ? users.apply(shown)
                : Optional.of(Actor.opener()).filter(opener -> opens(shown));
        return new Caller(actor.orElseThrow(
                () -> new Refusal(HttpStatus.UNAUTHORIZED_401, "The request has no valid bearer token.")));
    }

    private boolean opens(String shown) {
        return token.stream()
                .allMatch(expected -> MessageDigest.isEqual(shown.getBytes(UTF_8), expected.getBytes(UTF_8)));
    }

    private static void checkLocal(Request request) throws Refusal {
        String host = header(request, "Host").orElse("");
        if (!LOOPBACK.matcher(host).matches()) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN_403,
                    "Without a token, this server answers only as localhost or by its loopback address.");
        }
        boolean sameOrigin = header(request, "Origin").stream().allMatch(("http://" + host)::equalsIgnoreCase)
                && header(request, "Sec-Fetch-Site").stream().allMatch(Set.of("same-origin", "none")::contains);
        if (!sameOrigin) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN_403, "Without a token, this server does not answer other sites' pages.");
        }
    }

    private static Optional<String> header(Request request, String name) {
        return Optional.ofNullable(request.getHeaders().get(name));
    }
}
