package dev.firn.arrow;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.spi.BatchedRows;
import dev.firn.api.spi.batch.RowBatch;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The batches of an Arrow reader as rows. */
final class ReaderRows extends BatchedRows {
    private final ArrowReader batches;
    private Iterator<Row> batch = Collections.emptyIterator();
    private boolean closed;

    ReaderRows(ArrowReader batches) {
        super(columns(batches).fields());
        this.batches = batches;
    }

    private static BatchColumns columns(ArrowReader batches) {
        try {
            return new BatchColumns(batches.getVectorSchemaRoot(), batches);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    @Override
    protected void check() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The result is closed");
        }
    }

    @Override
    protected @Nullable RowBatch fetch() {
        try {
            while (!batch.hasNext() && batches.loadNextBatch()) {
                // A batch may bring new dictionaries.
                batch = IntStream.range(0, batches.getVectorSchemaRoot().getRowCount())
                        .mapToObj(columns(batches)::row)
                        .iterator();
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return gather(() -> batch.hasNext() ? batch.next().values() : null);
    }

    @Override
    public void close() {
        closed = true;
        try {
            batches.close();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static FirnException unreadable(IOException failure) {
        return ErrorCode.STORAGE_FAILURE
                .error("The Arrow batches cannot be read")
                .causedBy(failure);
    }
}
