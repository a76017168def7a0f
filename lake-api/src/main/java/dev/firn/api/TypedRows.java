package dev.firn.api;

import dev.firn.api.spi.batch.BatchCursor;
import dev.firn.api.spi.batch.RowBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A result whose rows are the job's own objects. Like {@link Rows} it streams, and a second reading is refused. It closes itself
 * after the last row and after a failure, so only a caller that may stop early needs to close it.
 *
 * <pre>{@code
 * List<SkuTotal> totals = session.query("SELECT sku, units FROM by_sku").as(SkuTotal.class).toList();
 * }</pre>
 *
 * @param <T> what each row becomes
 */
public final class TypedRows<T extends @Nullable Object> implements Iterable<T>, AutoCloseable {
    private final Rows rows;
    private final Iterator<Row> source;
    private final Function<? super Row, ? extends T> mapper;
    /** Set if records can be made straight from the columns of the result's batches. */
    private final @Nullable BatchCursor cursor;

    private RowBatch batch = RowBatch.EMPTY;
    private @Nullable IntFunction<Object> records;
    private long number;

    /** Closes the rows if no mapper can be made for them, as the caller may hold no reference to them. */
    static <T extends @Nullable Object> TypedRows<T> of(
            Rows rows, Supplier<Function<? super Row, ? extends T>> mapper) {
        try {
            return new TypedRows<>(rows, mapper.get());
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    private TypedRows(Rows rows, Function<? super Row, ? extends T> mapper) {
        this.rows = rows;
        this.source = rows.iterator();
        this.mapper = mapper;
        this.cursor = mapper instanceof BeanReader && rows instanceof BatchCursor batched ? batched : null;
    }

    @Override
    public Iterator<T> iterator() {
        requireUnspent();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                boolean more = source.hasNext();
                if (!more) {
                    close();
                }
                return more;
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return take();
            }
        };
    }

    /** A second reading must not pass for an empty result: a write that is retried would store nothing, and succeed. */
    private void requireUnspent() {
        if (rows instanceof BatchCursor batched && batched.isSpent()) {
            throw ErrorCode.INVALID_STATE
                    .error("The result has been read to its end, and cannot be read a second time")
                    .withRemedy("Run the query again, or keep its rows in a list. A write or a transaction reads its"
                            + " records again after a conflict.");
        }
    }

    /** Takes the row that the source has said it has. */
    private T take() {
        Row row = cursor == null ? source.next() : null;
        number++;
        try {
            return row == null ? record(Objects.requireNonNull(cursor)) : mapper.apply(row);
        } catch (RuntimeException | Error e) {
            close();
            if (e instanceof FirnException failure) {
                throw failure.in("row " + number);
            }
            throw e;
        }
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    private T record(BatchCursor from) {
        if (from.batch() != batch) {
            batch = from.batch();
            records = ((BeanReader) (Object) mapper).over(batch).orElse(null);
        }
        int index = from.takeRow();
        return records != null ? (T) records.apply(index) : mapper.apply(Row.wrap(rows.fields(), batch.row(index)));
    }

    /** Passes on each remaining row, and closes the result even if the action throws. */
    @Override
    public void forEach(Consumer<? super T> action) {
        try (rows) {
            requireUnspent();
            while (source.hasNext()) {
                action.accept(take());
            }
        }
    }

    /** Reads the remaining rows into memory, and closes the result. */
    public List<T> toList() {
        List<T> all = new ArrayList<>();
        try (rows) {
            requireUnspent();
            while (source.hasNext()) {
                // No caller sees a row before the last is read, so one check for cancellation serves a whole batch.
                for (int left = cursor == null ? 1 : cursor.rowsLeftInBatch(); left > 0; left--) {
                    all.add(take());
                }
            }
        }
        return all;
    }

    /** Returns the remaining rows, in order. Closing the stream closes the result. */
    public Stream<T> stream() {
        return StreamSupport.<T>stream(Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED), false)
                .onClose(this::close);
    }

    @Override
    public void close() {
        rows.close();
    }
}
