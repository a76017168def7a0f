package dev.firn.external.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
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
 * Makes formulas give NULL where they would fail, and note the record in its file's tally. A formula fails in a kernel,
 * and only unusual values get as far as one, so the usual ones cost nothing.
 *
 * @param file the index of a row's file
 * @param row its number in that file
 * @param afterNoting hears of a file each time a record of it has been noted, and may throw
 */
public record ErrorCapture(List<FileTally> tallies, Expr file, Expr row, Consumer<FileTally> afterNoting) {
    /** Operations of one name are taken to be the same, and these differ in whose tallies they write to. */
    private static final AtomicLong SERIALS = new AtomicLong();

    public ErrorCapture(List<FileTally> tallies, Expr file, Expr row) {
        this(tallies, file, row, tally -> {});
    }

    /**
     * Returns the formula of a column, watched.
     *
     * @param rank orders the problems of one record
     * @param field the position of the field that the formula reads; 0 if there is none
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
