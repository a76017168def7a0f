package dev.firn.external.internal.read;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.function.family.Paths;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the places where formulas read one member of the record, as {@code VALUE:fare::NUMBER(12,2)} does. A columnar
 * file can give that member alone, and the record need never be built.
 */
final class MemberReads {
    private final Optional<Column> record;
    private final Map<Expr, Read> reads = new LinkedHashMap<>();

    /**
     * An expression over the record that needs one member only.
     *
     * @param column stands for it in the rewritten formulas
     * @param castTo the type that it gives, if it is no more than the member and a cast
     */
    record Read(Column column, Expr expr, String member, Optional<SqlType> castTo) {}

    MemberReads(RecordColumns columns) {
        this.record = Optional.ofNullable(columns.parts().get(RecordColumns.WHOLE));
    }

    /** Returns the formula with a new column for each read. */
    Expr rewrite(Expr formula) {
        return rewrite(formula, true);
    }

    /** A cast is taken along only where every row would meet it anyway: under a CASE it might fail too early. */
    private Expr rewrite(Expr expr, boolean always) {
        boolean cast = expr instanceof Expr.Call call && call.operation().equals(Casts.CAST);
        Paths.Extraction extraction =
                Paths.Extraction.of(cast && always ? expr.operands().get(0) : expr);
        List<Object> steps = extraction.path().steps();
        if (steps.isEmpty()
                || !(steps.get(0) instanceof String member)
                || !record.map(Column::reference).equals(Optional.of(extraction.document()))) {
            return expr.withOperands(operand -> rewrite(operand, cast && always));
        }
        Optional<SqlType> castTo = cast && steps.size() == 1 ? Optional.of(expr.type()) : Optional.empty();
        return reads.computeIfAbsent(expr, unused -> new Read(Column.of(member, expr.type()), expr, member, castTo))
                .column()
                .reference();
    }

    List<Read> all() {
        return new ArrayList<>(reads.values());
    }
}
