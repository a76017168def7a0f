package dev.firn.statement.spi.session;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.spi.BatchedRows;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.api.spi.batch.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

    private record Whole(List<Field> fields, List<RowBatch> batches, long bytes) implements Outcome {}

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
            List<Row> rows = new ArrayList<>();
            for (RowBatch batch : whole.batches()) {
                IntStream.range(0, batch.size()).forEach(i -> rows.add(Row.wrap(whole.fields(), batch.row(i))));
            }
            return InMemoryRows.of(whole.fields(), rows);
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

    /** Estimates the heap that a batch takes as rows. */
    private static long size(RowBatch batch) {
        long size = batch.size() * (80 + 48L * batch.columns().size());
        for (Object column : batch.columns()) {
            for (Object value : column instanceof Object[] values ? values : new Object[0]) {
                size += value instanceof String text
                        ? 2L * text.length()
                        : value instanceof byte[] raw ? raw.length : 0;
            }
        }
        return size;
    }

    private final class Recording extends BatchedRows {
        private final String queryId;
        private final Rows rows;
        private final Supplier<@Nullable RowBatch> source;
        private final Deque<RowBatch> ahead = new ArrayDeque<>();
        private @Nullable List<RowBatch> seen = new ArrayList<>();
        private long size;
        private boolean ended;
        private @Nullable RuntimeException failure;

        Recording(String queryId, Rows rows) {
            super(rows.fields());
            this.queryId = queryId;
            this.rows = rows;
            this.source = batchesOf(rows);
            try {
                while (!ended
                        && seen != null
                        && ahead.stream().mapToInt(RowBatch::size).sum() <= ROWS_READ_AHEAD) {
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
            RowBatch batch = source.get();
            if (batch == null) {
                ended = true;
                if (seen != null) {
                    put(queryId, new Whole(fields(), seen, size));
                }
                return;
            }
            ahead.add(batch);
            if (seen != null) {
                seen.add(batch);
                size += size(batch);
                if (size > MOST_BYTES_EACH) {
                    seen = null;
                    put(queryId, Missing.TOO_LARGE);
                }
            }
        }

        @Override
        protected @Nullable RowBatch fetch() {
            if (ahead.isEmpty() && !ended) {
                pull();
            }
            return ahead.poll();
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
