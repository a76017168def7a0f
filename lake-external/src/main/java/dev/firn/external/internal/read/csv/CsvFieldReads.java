package dev.firn.external.internal.read.csv;

import dev.firn.api.SqlType;
import dev.firn.external.internal.read.batch.MemberRead;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Turns reads such as {@code VALUE:c2::INT} into reads of that field alone. */
public final class CsvFieldReads {
    private static final Pattern FIELD = Pattern.compile("c[1-9]\\d{0,3}");

    private final RecordColumns given;
    private final SortedMap<Integer, Column> parts;

    public CsvFieldReads(RecordColumns given) {
        this.given = given;
        this.parts = new TreeMap<>(given.parts());
    }

    /** Returns the columns, with a part for each field that has been read. */
    public RecordColumns columns() {
        return new RecordColumns(given.file(), given.rowNumber(), parts, given.named());
    }

    public Expr rewrite(Expr formula) {
        return Exprs.replace(
                formula,
                expr -> MemberRead.of(expr, given)
                        .filter(read -> FIELD.matcher(read.member()).matches())
                        .map(this::field)
                        .orElse(null));
    }

    private Expr field(MemberRead read) {
        Expr text = parts.computeIfAbsent(
                        Integer.parseInt(read.member().substring(1)),
                        position -> Column.of("$" + position, SqlType.VARCHAR))
                .reference();
        if (read.castTo().filter(type -> !type.isJson()).isEmpty()) {
            return read.over(Functions.cast(text, SqlType.VARIANT), given);
        }
        Expr.Call cast = (Expr.Call) read.expr();
        List<Expr> arguments = new ArrayList<>(cast.arguments());
        arguments.set(0, text);
        return new Expr.Call(cast.operation(), arguments, cast.type(), cast.position());
    }
}
