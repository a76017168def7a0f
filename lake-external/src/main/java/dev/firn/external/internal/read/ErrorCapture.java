package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.record.RecordError;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Makes the expressions of a load give NULL where they would fail, and notes the bad record in its file's tally.
 * Expressions fail only in Java kernels, which only unusual values reach, so good values cost nothing extra.
 *
 * @param file the index of a row's file
 * @param row the row's number in that file, or {@link #UNKNOWN_ROW}
 * @param afterNoting is called with a file each time one of its records has been noted, and may throw
 */
public record ErrorCapture(List<FileTally> tallies, Expr file, Expr row, Consumer<FileTally> afterNoting) {
    /** The row number where DuckDB reads a delimited file itself. Only a strict reading does, so the error is thrown at once. */
    static final long UNKNOWN_ROW = 0;

    /** Makes each operation's name unique. Operations with one name are equal, but these write to different tallies. */
    private static final AtomicLong SERIALS = new AtomicLong();

    public ErrorCapture(List<FileTally> tallies, Expr file, Expr row) {
        this(tallies, file, row, tally -> {});
    }

    /**
     * Returns a column's expression with its failures captured.
     *
     * @param rank orders the problems of one record
     * @param field the position of the field that the expression reads; 0 if there is none
     */
    public Expr over(Expr formula, String column, int rank, int field) {
        if (formula instanceof Expr.Call call && call.operation().shortcut().isPresent()) {
            return over(
                    call.operation()
                            .shortcut()
                            .get()
                            .apply(call, call.operation().withoutShortcut()),
                    column,
                    rank,
                    field);
        }
        Expr watched = formula.withOperands(operand -> over(operand, column, rank, field));
        if (!(watched instanceof Expr.Call call) || call.operation().kernel().isEmpty()) {
            return watched;
        }
        int count = call.arguments().size();
        ThreadLocal<Arguments> inner = ThreadLocal.withInitial(() -> new Arguments(call));
        Kernel kernel = given -> {
            Arguments arguments = inner.get();
            for (int i = 0; i < count; i++) {
                arguments.set(i, given.nullable(i));
            }
            try {
                return arguments.invoke();
            } catch (FirnException e) {
                FileTally tally = tallies.get((int) given.integer(count));
                if (!isAboutData(e) || (tally.hasEnded() && !tally.isStrict())) {
                    throw e;
                } else if (given.integer(count + 1) == UNKNOWN_ROW) {
                    throw e.code()
                            .error(e.problem() + ", for column " + Name.quote(column) + ", in file "
                                    + tally.file().name())
                            .on(tally.file().name())
                            .withRemedy(
                                    "EXTERNAL_TABLE_ERRORS lists the lines. Correct the file, or set ON_ERROR = CONTINUE.");
                }
                tally.reject(
                        given.integer(count + 1),
                        rank,
                        new RecordError(e.code(), e.problem(), e.remedy().orElse(""), Optional.empty(), column, field));
                afterNoting.accept(tally);
                return null;
            }
        };
        Operation operation = Operation.java(call.operation().name() + " WATCHED " + SERIALS.incrementAndGet(), kernel)
                .with(call.operation().determinism());
        List<Expr> arguments = new ArrayList<>(call.arguments());
        arguments.addAll(List.of(file, row));
        return new Expr.Call(
                call.operation().takesNull() ? operation.takingNull() : operation,
                arguments,
                call.type(),
                Position.NONE);
    }

    /** Tells whether a failure may be the fault of one record. */
    public static boolean isAboutData(FirnException failure) {
        return failure.sqlState().matches("2[23].*") && failure.code() != ErrorCode.INVALID_OPTION;
    }
}
