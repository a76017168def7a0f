package dev.firn.engine.internal.duckdb;

import dev.firn.api.Field;
import dev.firn.api.spi.BatchedRows;
import dev.firn.api.spi.batch.RowBatch;
import dev.firn.volume.spi.CachedCopies;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query that DuckDB is running. They come through the driver's chunk interface, which is several times as
 * fast as its JDBC result, and keeps the message of a failure that comes before the first row.
 */
final class DuckDbRows extends BatchedRows {
    /** How often the files are checked: sooner than a folder can be cleared, and seldom enough to cost nothing. */
    private static final long CHECK_NANOS = 200_000;

    private final DuckDbLink link;
    private final List<CachedCopies> files;
    private final DuckDBPreparedStatement statement;
    private final DuckDBChunkedResult result;
    private final List<DuckDbEncoding> encodings;
    private long checkedAt = System.nanoTime();
    private boolean ended;

    DuckDbRows(DuckDbLink link, String query, List<Field> fields, List<CachedCopies> files) throws SQLException {
        super(fields);
        this.files = files;
        this.link = link;
        this.encodings =
                fields.stream().map(field -> DuckDbEncoding.of(field.type())).toList();
        this.statement = link.prepare(query);
        this.result = link.await(statement, statement::query);
    }

    /** DuckDB ignores a cancellation while rows are being fetched. */
    @Override
    protected void check() {
        link.cancellation().check();
    }

    @Override
    protected @Nullable RowBatch fetch() {
        if (ended) {
            return null;
        }
        restoreFiles();
        if (result.nextChunk()) {
            DuckDBDataChunkReader chunk = result.chunk();
            int size = Math.toIntExact(chunk.rowCount());
            List<Object> columns = new ArrayList<>();
            encodings.forEach(encoding -> columns.add(column(chunk.vector(columns.size()), size, encoding)));
            return new RowBatch(size, columns);
        }
        requireSuccess();
        if (files.stream().anyMatch(CachedCopies::isDamaged)) {
            throw DuckDbWorkspace.lostFiles();
        }
        ended = true;
        return null;
    }

    /** The driver takes a failure for the end of the rows, and the method that tells them apart is not public. */
    private void requireSuccess() {
        try {
            Method checkError = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
            checkError.setAccessible(true);
            checkError.invoke(result);
        } catch (ReflectiveOperationException e) {
            throw link.explain(e.getCause() instanceof SQLException failure ? failure : new SQLException(e));
        }
    }

    /**
     * Fetches again any cached file that has been deleted. DuckDB opens a file only when it reaches it, and by then the
     * query cannot start again, because rows have been handed out.
     */
    private void restoreFiles() {
        if (!files.isEmpty() && System.nanoTime() - checkedAt > CHECK_NANOS) {
            files.forEach(CachedCopies::restore);
            checkedAt = System.nanoTime();
        }
    }

    private static Object column(DuckDBReadableVector vector, int size, DuckDbEncoding encoding) {
        Object unboxed = switch (encoding.wire()) {
            case BIGINT -> encoding.isPlain() ? integers(vector, size) : null;
            case DOUBLE -> numbers(vector, size);
            case BOOLEAN -> flags(vector, size);
            case DECIMAL, VARCHAR -> null;
        };
        if (unboxed != null) {
            return unboxed;
        }
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
            values[row] = encoding.read(vector, row);
        }
        return values;
    }

    /** Returns null if a value is NULL. Only the value that stands in for NULL takes a second look. */
    private static long @Nullable [] integers(DuckDBReadableVector vector, int size) {
        long[] values = new long[size];
        for (int row = 0; row < size; row++) {
            values[row] = vector.getLong(row, Long.MIN_VALUE);
            if (values[row] == Long.MIN_VALUE && vector.isNull(row)) {
                return null;
            }
        }
        return values;
    }

    private static double @Nullable [] numbers(DuckDBReadableVector vector, int size) {
        double[] values = new double[size];
        for (int row = 0; row < size; row++) {
            values[row] = vector.getDouble(row, Double.NaN);
            if (Double.isNaN(values[row]) && vector.isNull(row)) {
                return null;
            }
        }
        return values;
    }

    private static boolean @Nullable [] flags(DuckDBReadableVector vector, int size) {
        boolean[] values = new boolean[size];
        for (int row = 0; row < size; row++) {
            if (vector.isNull(row)) {
                return null;
            }
            values[row] = vector.getBoolean(row);
        }
        return values;
    }

    @Override
    public void close() {
        ended = true;
        try (statement) {
            result.close();
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        }
    }
}
