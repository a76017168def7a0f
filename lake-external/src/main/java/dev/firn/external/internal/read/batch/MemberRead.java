package dev.firn.external.internal.read.batch;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.function.JsonExtraction;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A place where a formula reads one member of the record, as {@code VALUE:fare::NUMBER(12,2)} does. A file can give
 * that member alone, and the record need never be built.
 *
 * @param castTo the type that the expression gives, if it is no more than the member and a cast
 */
public record MemberRead(Expr expr, String member, Optional<SqlType> castTo) {
    /** Returns what an expression reads of a record, if that is one member. */
    public static Optional<MemberRead> of(Expr expr, RecordColumns columns) {
        boolean cast = isCast(expr);
        JsonExtraction extraction = JsonExtraction.of(cast ? expr.operands().get(0) : expr);
        List<Object> steps = extraction.path().steps();
        Column record = columns.parts().get(RecordColumns.WHOLE);
        if (record == null
                || steps.isEmpty()
                || !(steps.get(0) instanceof String member)
                || !extraction.document().equals(record.reference())) {
            return Optional.empty();
        }
        return Optional.of(
                new MemberRead(expr, member, cast && steps.size() == 1 ? Optional.of(expr.type()) : Optional.empty()));
    }

    public static boolean isCast(Expr expr) {
        return expr instanceof Expr.Call call && call.operation().equals(Operations.CAST);
    }

    /** Returns the expression over a record that has only this member, with this VARIANT as its value. */
    public Expr over(Expr value, RecordColumns columns) {
        Expr single = Functions.cast(Functions.call("OBJECT_CONSTRUCT", Exprs.of(member), value), SqlType.VARIANT);
        return Exprs.substitute(expr, Map.of(columns.part(RecordColumns.WHOLE), single));
    }
}
