package dev.firn.dynamic;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.annotation.Internal;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * A stream: an offset into the history of a table or view. It needs a source.
 *
 * <pre>{@code
 * ChangeStream changes = session.streams().createOrAlter(StreamSpec.named("order_changes").on("orders"));
 * }</pre>
 */
public final class StreamSpec extends ObjectSpec<StreamSpec> {
    private static final Key<Name> SOURCE = new Key<>("source");
    private static final Key<String> SOURCE_KIND = new Key<>("sourceKind");
    private static final Key<StreamMode> MODE = new Key<>("mode");
    private static final Key<Boolean> SHOW_INITIAL_ROWS = new Key<>("showInitialRows");
    private static final Key<Instant> AT = new Key<>("at");

    private StreamSpec(Values values) {
        super(values, StreamSpec::new);
    }

    /** Starts the spec of a stream. */
    public static StreamSpec named(String name) {
        return new StreamSpec(Values.named(Name.parse(name)));
    }

    /** Returns the source. */
    public Optional<Name> source() {
        return get(SOURCE);
    }

    /** Sets the source: a table, a view, a dynamic table or an external table. */
    public StreamSpec on(String source) {
        return with(SOURCE, Name.parse(source)).with(SOURCE_KIND, null);
    }

    /** Sets the source, with the words that SQL has for its kind after ON. */
    @Internal
    public StreamSpec on(String kind, Name source) {
        return with(SOURCE, source).with(SOURCE_KIND, kind);
    }

    /** Returns the words for the kind that the source must have. */
    @Internal
    public Optional<String> sourceKind() {
        return get(SOURCE_KIND);
    }

    /** Returns which changes the stream shows. */
    public StreamMode mode() {
        return get(MODE).orElse(StreamMode.DEFAULT);
    }

    /** Sets which changes the stream shows. A stream on an external table must be INSERT_ONLY. */
    public StreamSpec mode(StreamMode mode) {
        return with(MODE, Objects.requireNonNull(mode) == StreamMode.DEFAULT ? null : mode);
    }

    /** Tells whether the stream starts with the source's rows. In a spec that is read back, it is so until they are consumed. */
    public boolean showInitialRows() {
        return get(SHOW_INITIAL_ROWS).isPresent();
    }

    /** Has a new stream first show all rows of its source as inserts. It means nothing for a stream that exists. */
    public StreamSpec showInitialRows(boolean show) {
        return with(SHOW_INITIAL_ROWS, show ? true : null);
    }

    /** Returns the instant in the past at which a new stream starts. */
    public Optional<Instant> at() {
        return get(AT);
    }

    /** Starts a new stream at an instant within the source's Time Travel. It means nothing for a stream that exists. */
    public StreamSpec at(Instant start) {
        return with(AT, Objects.requireNonNull(start));
    }
}
