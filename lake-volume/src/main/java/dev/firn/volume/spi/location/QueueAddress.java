package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An SQS queue, and how to reach it. It is plain data, so it can be stored as JSON.
 *
 * @param url as SQS gives it: {@code https://sqs.eu-west-1.amazonaws.com/123456789012/name}. Requests go to its server
 * @param credentials the keys, or null for the AWS default chain
 * @param role the role that those keys assume, or null to use them directly
 */
public record QueueAddress(
        String url,
        @Nullable Credentials credentials,
        @Nullable AssumedRole role) {
    private static final Pattern URL = Pattern.compile("(https?://[^/@\\s]+)(?:/[\\w.-]+)+");
    private static final Pattern REGION = Pattern.compile(".*\\bsqs(?:-fips)?\\.([a-z]+(?:-[a-z]+)+-\\d+)\\..*");

    public QueueAddress {
        server(url);
    }

    public URI server() {
        return server(url);
    }

    private static URI server(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw ErrorCode.INVALID_OPTION
                    .error("That is not the URL of a queue")
                    .withRemedy("Write it as https://sqs.REGION.amazonaws.com/ACCOUNT/NAME.");
        }
        return Urls.endpoint(parts.group(1));
    }

    /** Returns the region that the server's name holds, if it does. */
    public Optional<String> region() {
        Matcher parts = REGION.matcher(server().getHost());
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }
}
