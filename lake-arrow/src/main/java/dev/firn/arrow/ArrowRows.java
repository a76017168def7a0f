package dev.firn.arrow;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Converts between Firn's rows and Arrow's batches. Arrow needs an allocator on the class path, such as {@code
 * arrow-memory-unsafe}, and a JVM that was started with {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 *
 * <pre>{@code
 * try (ArrowReader batches = ArrowRows.toArrow(session.query("SELECT * FROM orders"), allocator)) {
 *     session.table("archive").as(Row.class).append(ArrowRows.fromArrow(batches));
 * }
 * }</pre>
 */
public final class ArrowRows {
    private static final int BATCH_ROWS = 8192;

    private ArrowRows() {}

    /** Returns the remaining rows of a result in batches of up to 8,192. They stream, and closing them closes the result. */
    public static ArrowReader toArrow(Rows rows, BufferAllocator allocator) {
        return toArrow(rows, allocator, BATCH_ROWS);
    }

    /** As {@link #toArrow(Rows, BufferAllocator)}, with the most rows that a batch may have. */
    public static ArrowReader toArrow(Rows rows, BufferAllocator allocator, int batchRows) {
        if (batchRows < 1) {
            rows.close();
            throw ErrorCode.INVALID_ARGUMENT.error("A batch must have room for a row, but the size is " + batchRows);
        }
        return new ResultBatches(rows, allocator, batchRows);
    }

    /** Returns the rows of a reader's remaining batches. They stream, and closing them closes the reader. */
    public static Rows fromArrow(ArrowReader batches) {
        return new ReaderRows(batches);
    }

    /**
     * Returns the rows of one batch, which has no dictionary-encoded column and which the caller keeps open. They can be
     * read again, so a write of them survives a conflict.
     */
    public static Iterable<Row> fromArrow(VectorSchemaRoot batch) {
        BatchColumns columns = new BatchColumns(batch, new DictionaryProvider.MapDictionaryProvider());
        return () ->
                IntStream.range(0, batch.getRowCount()).mapToObj(columns::row).iterator();
    }
}
