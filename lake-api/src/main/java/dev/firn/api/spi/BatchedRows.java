package dev.firn.api.spi;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.spi.batch.BatchCursor;
import dev.firn.api.spi.batch.RowBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A result that is fetched a batch at a time. The layers between a warehouse and a user pass whole batches on, so that
 * their locks and checks are not paid for each row, and a {@link Row} is made only for a reader that wants one.
 */
public abstract class BatchedRows implements Rows, BatchCursor {
    private static final int GATHERED_ROWS = 1024;

    private final List<Field> fields;
    private RowBatch batch = RowBatch.EMPTY;
    private int position;
    private boolean begun;
    private boolean ended;

    protected BatchedRows(List<Field> fields) {
        this.fields = fields;
    }

    /** Returns the next batch, or null after the last. */
    protected abstract @Nullable RowBatch fetch();

    /** Is called before each row, and throws if the reader must not go on. */
    protected void check() {}

    /** Returns the remaining rows of another result in batches, and then null. */
    protected static Supplier<@Nullable RowBatch> batchesOf(Rows rows) {
        Iterator<Row> source = rows.iterator();
        return () -> {
            if (rows instanceof BatchedRows batched && batched.hasRow() && batched.position == 0) {
                batched.position = batched.batch.size();
                return batched.batch;
            }
            return gather(() -> source.hasNext() ? source.next().values() : null);
        };
    }

    /** Returns a batch of the next rows of a source that gives one at a time and then null; null if it has none. */
    protected static @Nullable RowBatch gather(Supplier<@Nullable List<@Nullable Object>> source) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row; rows.size() < GATHERED_ROWS && (row = source.get()) != null; ) {
            rows.add(row);
        }
        return rows.isEmpty()
                ? null
                : new RowBatch(
                        rows.size(),
                        IntStream.range(0, rows.get(0).size())
                                .<Object>mapToObj(column -> rows.stream()
                                        .map(row -> row.get(column))
                                        .toArray())
                                .toList());
    }

    @Override
    public final List<Field> fields() {
        return fields;
    }

    @Override
    public final boolean hasRow() {
        while (!ended) {
            check();
            if (position < batch.size()) {
                return true;
            }
            // A batch of wide rows is large, so the heap must not hold two.
            batch = RowBatch.EMPTY;
            RowBatch next = fetch();
            ended = next == null;
            begun |= next != null && next.size() > 0;
            batch = next == null ? RowBatch.EMPTY : next;
            position = 0;
        }
        return false;
    }

    @Override
    public final boolean isSpent() {
        return begun && ended;
    }

    @Override
    public final RowBatch batch() {
        return batch;
    }

    @Override
    public final int rowsLeftInBatch() {
        return batch.size() - position;
    }

    @Override
    public final int takeRow() {
        return position++;
    }

    @Override
    public final Iterator<Row> iterator() {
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
                return Row.wrap(fields, batch.row(takeRow()));
            }
        };
    }
}
