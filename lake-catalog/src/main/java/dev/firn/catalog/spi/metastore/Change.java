package dev.firn.catalog.spi.metastore;

import java.time.Instant;

/** One part of a commit to a {@link Metastore}. */
public sealed interface Change {
    /** Sets a key. */
    record Put(String key, String value) implements Change {}

    /** Removes a key, if it is there. */
    record Delete(String key) implements Change {}

    /** Adds an event to the history. Events whose time ran out before {@code at} may be discarded. */
    record Append(String topic, String value, Instant at, Instant keepUntil) implements Change {}

    /** Replaces some text in the events under a topic. A store whose log is never rewritten passes over it. */
    record Redact(String topic, String text, String replacement) implements Change {}
}
