package dev.firn.external.internal.notification;

import dev.firn.api.FirnException;
import dev.firn.sql.spi.json.Json;
import dev.firn.volume.spi.location.Urls;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A notification that an object in a bucket has changed. It omits the kind of change: events come late, twice and out
 * of order, so the job asks the bucket for the current state.
 */
record FileEvent(String bucket, String key) {
    /**
     * Reads a notification of S3 or MinIO, bare or wrapped by SNS, or an event of EventBridge.
     *
     * @return nothing if the text is none of these
     */
    static Optional<List<FileEvent>> parse(String text) {
        try {
            return Json.parse(text, true).map(FileEvent::read);
        } catch (FirnException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static List<FileEvent> read(Object message) {
        if (at(message, "Records").orElse("") instanceof List<?> records) {
            return records.stream()
                    .<FileEvent>map(each -> new FileEvent(
                            text(each, "s3", "bucket", "name"), decoded(text(each, "s3", "object", "key"))))
                    .toList();
        } else if (at(message, "Event").equals(Optional.of("s3:TestEvent"))) {
            return List.of();
        } else if (at(message, "source").equals(Optional.of("aws.s3"))) {
            // Senders differ on whether this key is encoded, and a look at a file that is not there does no harm.
            String bucket = text(message, "detail", "bucket", "name");
            String key = text(message, "detail", "object", "key");
            return Stream.of(key, decoded(key))
                    .distinct()
                    .map(each -> new FileEvent(bucket, each))
                    .toList();
        }
        return parse(text(message, "Message")).orElseThrow(IllegalArgumentException::new);
    }

    /** Keys are encoded as a form's fields are, with a plus for a space. One that cannot be was sent raw. */
    private static String decoded(String key) {
        try {
            return URLDecoder.decode(key, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            return key;
        }
    }

    private static String text(Object tree, String... path) {
        return at(tree, path)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .orElseThrow(IllegalArgumentException::new);
    }

    private static Optional<Object> at(Object tree, String... path) {
        Optional<Object> found = Optional.of(tree);
        for (String name : path) {
            found = found.map(node -> node instanceof Map<?, ?> members ? members.get(name) : null);
        }
        return found;
    }

    /** Returns the rest of the object's URL, if it starts with this one. */
    Optional<String> after(String prefix) {
        boolean below =
                prefix.startsWith("s3") && Urls.bucket(prefix).equals(bucket) && key.startsWith(Urls.key(prefix));
        return below ? Optional.of(key.substring(Urls.key(prefix).length())) : Optional.empty();
    }
}
