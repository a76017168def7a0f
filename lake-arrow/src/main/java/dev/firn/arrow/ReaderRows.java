package dev.firn.arrow;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.arrow.vector.ipc.ArrowReader;

/** The batches of an Arrow reader as rows. */
final class ReaderRows implements Rows {
    private final ArrowReader batches;
    private BatchColumns columns;
    private int size;
    private int position;
    private boolean ended;
    private boolean closed;

    ReaderRows(ArrowReader batches) {
        this.batches = batches;
        try {
            this.columns = new BatchColumns(batches.getVectorSchemaRoot(), batches);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    @Override
    public List<Field> fields() {
        return columns.fields();
    }

    @Override
    public Iterator<Row> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return hasRow();
            }

            @Override
            public Row next() {
                if (!hasRow()) {
                    throw new NoSuchElementException();
                }
                return columns.row(position++);
            }
        };
    }

    private boolean hasRow() {
        if (closed && !ended) {
            throw ErrorCode.INVALID_STATE.error("The result is closed");
        }
        try {
            while (position == size && !ended) {
                ended = !batches.loadNextBatch();
                position = 0;
                size = ended ? 0 : batches.getVectorSchemaRoot().getRowCount();
                // A batch may bring new dictionaries.
                columns = ended ? columns : new BatchColumns(batches.getVectorSchemaRoot(), batches);
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return !ended;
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
