package dev.firn.engine.internal.duckdb;

import dev.firn.api.Row;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * Fills a temporary table with rows from Java. When there are many, a second thread appends one batch while the
 * caller's thread makes the next, and all go in one transaction, as the appender would otherwise commit each chunk.
 */
final class RowLoader {
    private static final int BATCH_ROWS = 8192;
    /** Bounds the heap that a batch of long texts or of many columns takes. */
    private static final int BATCH_BYTES = 8 << 20;
    /** About what a value takes besides its characters. */
    private static final int VALUE_BYTES = 48;

    private final DuckDbLink link;
    private final DuckDbEncoding[] encodings;
    private final Iterator<Row> rows;
    private long count;

    private RowLoader(DuckDbLink link, List<DuckDbEncoding> encodings, Iterator<Row> rows) {
        this.link = link;
        this.encodings = encodings.toArray(DuckDbEncoding[]::new);
        this.rows = rows;
    }

    /** Appends the rows to a table whose columns have the encodings' crossing types, and returns how many there were. */
    static long load(DuckDbLink link, String table, List<DuckDbEncoding> encodings, List<Row> first, Iterator<Row> rest)
            throws SQLException {
        RowLoader loader = new RowLoader(link, encodings, rest);
        List<@Nullable Object[]> batch = loader.nextBatch(first);
        boolean many = rest.hasNext();
        if (many) {
            loader.execute("BEGIN");
        }
        // Whatever happens, the connection must be left outside a transaction. One that has failed rolls back instead.
        Ending ending = many ? () -> loader.execute("COMMIT") : () -> {};
        try (ending;
                DuckDBAppender appender = link.connection().createAppender("temp", "main", table)) {
            if (many) {
                loader.appendAll(appender, batch);
            } else {
                loader.append(appender, batch);
            }
            appender.flush();
        }
        return loader.count;
    }

    private interface Ending extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Runs SQL even after a cancellation. */
    private void execute(String sql) throws SQLException {
        try (Statement statement = link.connection().createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns the crossing values of some rows that have been read already, and of as many more as a batch holds. */
    private List<@Nullable Object[]> nextBatch(List<Row> read) {
        List<@Nullable Object[]> batch = new ArrayList<>();
        for (long bytes = 0;
                batch.size() < read.size() || (batch.size() < BATCH_ROWS && bytes < BATCH_BYTES && rows.hasNext()); ) {
            link.cancellation().check();
            Row row = batch.size() < read.size() ? read.get(batch.size()) : rows.next();
            @Nullable Object[] wire = new Object[encodings.length];
            for (int i = 0; i < wire.length; i++) {
                Object value = row.get(i);
                wire[i] = value == null || encodings[i].isPlain()
                        ? value
                        : encodings[i].toWire().apply(value);
                bytes += VALUE_BYTES + (wire[i] instanceof String text ? 2L * text.length() : 0);
            }
            batch.add(wire);
        }
        count += batch.size();
        return batch;
    }

    private void appendAll(DuckDBAppender appender, List<@Nullable Object[]> first) throws SQLException {
        // One thread uses the appender at a time: each batch waits for the one before it.
        appender.unsafeBreakThreadConfinement();
        ExecutorService thread = Executors.newSingleThreadExecutor(work -> new Thread(work, "firn-load"));
        try {
            List<@Nullable Object[]> batch = first;
            while (!batch.isEmpty()) {
                List<@Nullable Object[]> current = batch;
                CompletableFuture<Void> appending = CompletableFuture.runAsync(
                        () -> {
                            try {
                                append(appender, current);
                            } catch (SQLException e) {
                                throw new CompletionException(e);
                            }
                        },
                        thread);
                try {
                    batch = nextBatch(List.of());
                } finally {
                    await(appending);
                }
            }
        } finally {
            thread.shutdown();
        }
    }

    private static void await(CompletableFuture<Void> appending) throws SQLException {
        try {
            appending.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        }
    }

    private void append(DuckDBAppender appender, List<@Nullable Object[]> batch) throws SQLException {
        for (@Nullable Object[] row : batch) {
            appender.beginRow();
            for (int i = 0; i < row.length; i++) {
                Object value = row[i];
                if (value == null) {
                    appender.appendNull();
                    continue;
                }
                switch (encodings[i].wire()) {
                    case BOOLEAN -> appender.append((boolean) value);
                    case BIGINT -> appender.append((long) value);
                    case DOUBLE -> appender.append((double) value);
                    case DECIMAL -> appender.append((BigDecimal) value);
                    case VARCHAR -> appender.append((String) value);
                }
            }
            appender.endRow();
        }
    }
}
