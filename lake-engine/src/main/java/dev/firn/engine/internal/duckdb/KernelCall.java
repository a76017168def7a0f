package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Applies one call of a kernel to DuckDB's vectors, on any of its threads. */
final class KernelCall {
    private final Expr.Call call;
    private final Cancellation cancellation;
    private final int[] varying;
    private final List<DuckDbEncoding> encodings;
    private final DuckDbEncoding result;
    private volatile @Nullable FirnException failure;

    KernelCall(Expr.Call call, Cancellation cancellation) {
        this.call = call;
        this.cancellation = cancellation;
        this.varying = IntStream.range(0, call.arguments().size())
                .filter(i -> !(call.arguments().get(i) instanceof Expr.Constant))
                .toArray();
        this.encodings = IntStream.of(varying)
                .mapToObj(i -> DuckDbEncoding.of(call.arguments().get(i).type()))
                .toList();
        this.result = DuckDbEncoding.of(call.type());
    }

    /**
     * Returns whether every row was computed. DuckDB passes on only the text of an exception, so the failure itself is
     * kept here.
     */
    boolean apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        try {
            cancellation.check();
            Arguments arguments = new Arguments(call);
            DuckDBReadableVector[] vectors = new DuckDBReadableVector[varying.length];
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = input.vector(i + 1L);
            }
            long rows = input.rowCount();
            for (long row = 0; row < rows; row++) {
                for (int i = 0; i < vectors.length; i++) {
                    arguments.set(varying[i], encodings.get(i).read(vectors[i], row));
                }
                write(output, row, arguments.invoke());
            }
            return true;
        } catch (FirnException e) {
            failure = e;
        } catch (OutOfMemoryError | StackOverflowError e) {
            failure = ErrorCode.OUT_OF_RESOURCES
                    .error("A value is too large for " + call.operation())
                    .at(call.position())
                    .causedBy(e);
        } catch (RuntimeException e) {
            failure = ErrorCode.INTERNAL
                    .error(call.operation() + " failed")
                    .at(call.position())
                    .causedBy(e);
        }
        return false;
    }

    Optional<FirnException> failure() {
        return Optional.ofNullable(failure);
    }

    private void write(DuckDBWritableVector vector, long row, @Nullable Object value) {
        if (value == null) {
            vector.setNull(row);
            return;
        }
        Object wire = result.toWire().apply(value);
        switch (result.wire()) {
            case BOOLEAN -> vector.setBoolean(row, (Boolean) wire);
            case BIGINT -> vector.setLong(row, (Long) wire);
            case DOUBLE -> vector.setDouble(row, (Double) wire);
            case DECIMAL -> vector.setBigDecimal(row, (BigDecimal) wire);
            case VARCHAR -> vector.setString(row, (String) wire);
        }
    }
}
