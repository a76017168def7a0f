package dev.firn.dynamic;

import dev.firn.api.Name;

/**
 * An offset into the history of a table or view. Each call looks the name up anew, and works as a statement of the
 * session that made this handle. This interface is for calling, not for implementing: it will gain methods.
 *
 * <pre>{@code
 * ChangeBatch batch = session.stream("order_changes").changes();
 * try (Rows rows = batch.rows()) {
 *     rows.forEach(publisher::send);
 * }
 * batch.advance();
 * }</pre>
 */
public interface ChangeStream {
    /** Returns the stream's full name. */
    Name name();

    /** Returns the spec that would create a stream like this one. The offset is no part of it. */
    StreamSpec spec();

    /** Tells from metadata alone whether there may be changes. It is never false when there are some. */
    boolean hasData();

    /** Returns the changes from the offset until now, or until the start of the open transaction. The offset stays. */
    ChangeBatch changes();
}
