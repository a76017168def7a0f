package dev.firn.statement.spi.session;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.spi.InMemoryRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The recent, small results of one session, for RESULT_SCAN. Thread-safe. */
public final class RecentResults {
    private static final long MOST_BYTES = 32L << 20;
    private static final long MOST_BYTES_EACH = 8L << 20;
    private static final int MOST_RESULTS = 1000;

    /** A result this short is kept whether or not its caller reads it. The warehouse has buffered as much anyway. */
    private static final int ROWS_READ_AHEAD = 1000;

    private final Map<String, Outcome> outcomes = new LinkedHashMap<>();
    private long bytes;

    private sealed interface Outcome {
        long bytes();
    }

    private record Whole(List<Field> fields, List<Row> rows, long bytes) implements Outcome {}

    private enum Missing implements Outcome {
        TOO_LARGE,
        UNREAD;

        @Override
        public long bytes() {
            return 0;
        }
    }

    /** Returns the same rows, and keeps them as they are read. */
    public Rows keeping(String queryId, Rows rows) {
        put(queryId, Missing.UNREAD);
        return new Recording(queryId, rows);
    }

    /** Returns all the rows of a result, or says why it cannot. */
    public synchronized Rows read(String queryId) {
        Outcome outcome = outcomes.get(queryId);
        if (outcome instanceof Whole whole) {
            return InMemoryRows.of(whole.fields(), whole.rows());
        } else if (outcome == null) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error("The result of statement " + queryId + " was not found")
                    .withRemedy("A session keeps its own recent results only.");
        }
        String result = "The result of statement " + queryId + " was not kept, as it ";
        throw (outcome == Missing.TOO_LARGE
                        ? ErrorCode.LIMIT_EXCEEDED.error(result + "is larger than " + (MOST_BYTES_EACH >> 20) + " MB")
                        : ErrorCode.INVALID_STATE.error(result + "has not been read to its end"))
                .withRemedy("Store it with CREATE TEMPORARY TABLE ... AS.");
    }

    private synchronized void put(String queryId, Outcome outcome) {
        Outcome old = outcomes.put(queryId, outcome);
        bytes += outcome.bytes() - (old == null ? 0 : old.bytes());
        Iterator<Outcome> oldest = outcomes.values().iterator();
        while (bytes > MOST_BYTES || outcomes.size() > MOST_RESULTS) {
            bytes -= oldest.next().bytes();
            oldest.remove();
        }
    }

    /** Estimates the heap that a row takes. */
    private static long size(Row row) {
        long size = 80;
        for (Object value : row.values()) {
            size += 48
                    + (value instanceof String text
                            ? 2L * text.length()
                            : value instanceof byte[] raw ? raw.length : 0);
        }
        return size;
    }

    private final class Recording implements Rows {
        private final String queryId;
        private final Rows rows;
        private final Iterator<Row> source;
        private final Deque<Row> ahead = new ArrayDeque<>();
        private @Nullable List<Row> seen = new ArrayList<>();
        private long size;
        private boolean ended;
        private @Nullable RuntimeException failure;

        Recording(String queryId, Rows rows) {
            this.queryId = queryId;
            this.rows = rows;
            this.source = rows.iterator();
            try {
                while (!ended && seen != null && ahead.size() <= ROWS_READ_AHEAD) {
                    pull();
                }
            } catch (RuntimeException e) {
                // The caller meets it after the rows that came before it.
                failure = e;
            }
        }

        private void pull() {
            if (failure != null) {
                throw failure;
            }
            ended = !source.hasNext();
            if (!ended) {
                ahead.add(source.next());
            }
            if (seen == null) {
                return;
            } else if (ended) {
                put(queryId, new Whole(rows.fields(), seen, size));
                return;
            }
            seen.add(ahead.getLast());
            size += size(ahead.getLast());
            if (size > MOST_BYTES_EACH) {
                seen = null;
                put(queryId, Missing.TOO_LARGE);
            }
        }

        @Override
        public List<Field> fields() {
            return rows.fields();
        }

        @Override
        public Iterator<Row> iterator() {
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    if (ahead.isEmpty() && !ended) {
                        pull();
                    }
                    return !ahead.isEmpty();
                }

                @Override
                public Row next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    return ahead.remove();
                }
            };
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
