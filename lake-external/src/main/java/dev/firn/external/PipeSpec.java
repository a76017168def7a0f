package dev.firn.external;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.sql.spi.text.Spelling;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * A pipe: a stored COPY that loads each file of a stage once.
 *
 * <pre>{@code
 * session.pipes().createOrAlter(PipeSpec.named("orders_in")
 *         .copyInto("orders", "@landing/orders/", LoadOptions.defaults().format(FileFormatSpec.csv().skipHeader(1)))
 *         .autoIngest(true));
 * }</pre>
 */
public final class PipeSpec extends ObjectSpec<PipeSpec> {
    private static final Key<String> COPY = new Key<>("copy");
    private static final Key<Boolean> AUTO_INGEST = new Key<>("autoIngest");
    private static final Key<Name> INTEGRATION = new Key<>("notificationIntegration");
    private static final Key<Duration> POLL_INTERVAL = new Key<>("pollInterval");

    private PipeSpec(Values values) {
        super(values, PipeSpec::new);
    }

    /** Starts the spec of a pipe, which needs a COPY. */
    public static PipeSpec named(String name) {
        return new PipeSpec(Values.named(Name.parse(name)));
    }

    /** Returns the COPY statement. */
    public Optional<String> copy() {
        return get(COPY);
    }

    /** Sets the COPY statement, in which names are looked up in the pipe's schema. */
    public PipeSpec copy(String sql) {
        return with(COPY, Objects.requireNonNull(sql));
    }

    /** As {@link #copyInto(String, String, LoadOptions)}, with the stage's format and the default options. */
    public PipeSpec copyInto(String table, String stagePath) {
        return copyInto(table, stagePath, LoadOptions.defaults());
    }

    /**
     * Sets the COPY statement to one that loads a table from a stage. Both are looked up in the pipe's schema.
     *
     * @param stagePath a stage and a prefix of its paths, such as {@code @landing/orders/}
     */
    public PipeSpec copyInto(String table, String stagePath, LoadOptions options) {
        String from = Spelling.string(stagePath.startsWith("@") ? stagePath : "@" + stagePath);
        return copy(("COPY INTO " + Spelling.name(Name.parse(table)) + " FROM " + from + " " + options).strip());
    }

    /** Tells whether the scheduler loads new files as they arrive. */
    public boolean autoIngest() {
        return get(AUTO_INGEST).orElse(false);
    }

    /** Has the scheduler load the files that arrive after the pipe is created. By default only a refresh loads. */
    public PipeSpec autoIngest(boolean auto) {
        return with(AUTO_INGEST, auto ? true : null);
    }

    /** Returns the notification integration. */
    public Optional<Name> notificationIntegration() {
        return get(INTEGRATION);
    }

    /** Names the notification integration by which the bucket's events arrive. It needs {@link #autoIngest}. */
    public PipeSpec notificationIntegration(String name) {
        return with(INTEGRATION, Name.parse(name));
    }

    /** Returns the time between listings, unless it is the default. */
    public Optional<Duration> pollInterval() {
        return get(POLL_INTERVAL);
    }

    /** Sets the time between listings of the stage, in whole seconds up to a day. It needs {@link #autoIngest}. */
    public PipeSpec pollInterval(Duration interval) {
        return with(POLL_INTERVAL, Objects.requireNonNull(interval));
    }
}
