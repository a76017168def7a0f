package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.engine.spi.parquet.StoredColumn;
import dev.firn.engine.spi.parquet.StoredColumn.Trait;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.util.UUID;

/**
 * Renders one column of Parquet files so that DuckDB gives the values that were written. A column stays bare wherever its
 * footers allow, as DuckDB skips row groups only through expressions whose bounds it can follow.
 */
final class ParquetValues {
    /** Truncates nanoseconds to microseconds, where a cast would round. */
    private static final String CUT = "make_timestamp(epoch_ns(#) // 1000)";

    /** Rounds down, and restores the greatest and least timestamps, which DuckDB reads as infinities. */
    private static final String FLOORED = "make_timestamp(coalesce("
            + "epoch_ns(#) // 1000 - CAST(epoch_ns(#) % 1000 < 0 AS BIGINT), CASE CAST(# AS VARCHAR)"
            + " WHEN 'infinity' THEN " + Long.MAX_VALUE / 1000
            + " WHEN '-infinity' THEN " + Math.floorDiv(-Long.MAX_VALUE, 1000) + " END))";

    /** INT96 counts from the Julian day 0, so an earlier value has wrapped round in the writer. */
    private static final String INT96_RANGE =
            "make_timestamp(-210866803200000000) AND make_timestamp(" + (Long.MAX_VALUE - 1) + ")";

    private final ParquetFiles files;
    private final Field field;
    private final StoredColumn column;
    private final DuckDbExprRenderer exprs;

    ParquetValues(ParquetFiles files, Field field, DuckDbExprRenderer exprs) {
        this.files = files;
        this.field = field;
        this.column = files.stored(field.name());
        this.exprs = exprs;
    }

    /** Returns the SQL for a column that is not nested, in a type that casts exactly to the field's. */
    String scalar() {
        String name = DuckDbLiterals.name(field.name());
        // DuckDB knows no bounds for the result of TRY. It keeps those of GREATEST, but does not give them out as MIN
        // or MAX.
        String stored = switch (column.bounds()) {
            case EXACT -> name;
            case LOOSE -> "greatest(" + name + ")";
            case NONE -> "TRY(" + name + ")";
        };
        boolean unusual = column.has(Trait.EARLY_VALUES) || column.has(Trait.EXTREME_VALUES);
        if (column.has(Trait.NANOSECOND_TIME)) {
            return DuckDbEncoding.of(SqlType.TIME).decode("epoch_ns(" + stored + ") // 1000");
        } else if (column.has(Trait.NANOSECOND_TIMESTAMP)) {
            String cut = unusual ? FLOORED : CUT;
            return (isInstant() ? cut.replace("make_timestamp", "make_timestamptz") : cut).replace("#", stored);
        }
        return unusual ? checked(stored) : stored;
    }

    private boolean isInstant() {
        return field.type().kind() == SqlType.Kind.TIMESTAMP_LTZ || field.type().kind() == SqlType.Kind.TIMESTAMP_TZ;
    }

    private String checked(String stored) {
        HybridCalendar calendar = column.calendars().get(0);
        boolean date = field.type().kind() == SqlType.Kind.DATE;
        SqlType type = date ? SqlType.DATE : isInstant() ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
        String typed = "CAST(" + stored + " AS " + DuckDbEncoding.of(type).engineType() + ")";
        String cases = "";
        if (column.has(Trait.EXTREME_VALUES)) {
            String outside =
                    column.has(Trait.INT96) ? stored + " NOT BETWEEN " + INT96_RANGE : "NOT isfinite(" + stored + ")";
            cases += " WHEN " + outside + " THEN "
                    + refusal(ErrorCode.OUT_OF_RANGE, "holds a timestamp that is infinite or out of range", type);
        }
        if (calendar != null) {
            Object first = date ? HybridCalendar.FIRST_COMMON_DATE : HybridCalendar.FIRST_COMMON_INSTANT;
            Operation rebase = Operation.java("REBASE " + calendar.zone(), a -> calendar.rebaseValue(a.value(0)));
            cases += " WHEN " + typed + " < " + DuckDbLiterals.text(first.toString()) + " THEN "
                    + exprs.over(typed, type, value -> Exprs.call(rebase, type, value));
        }
        return "CASE" + cases + " ELSE " + typed + " END";
    }

    /** Returns SQL that fails for each row that it is computed for, and names that row's file. */
    String refusal(ErrorCode code, String complaint, SqlType type) {
        // Kernels of one name are taken for the same, and this one knows the files of one scan.
        Operation refuse = Operation.java("REFUSE " + UUID.randomUUID(), a -> {
            String file = files.names().get((int) a.integer(0));
            throw code.error("Column \"" + field.name() + "\" of file " + file + " " + complaint)
                    .on(file)
                    .withRemedy("Leave the column or the file out, or have the file written again.");
        });
        return exprs.over("file_index", SqlType.BIGINT, index -> Exprs.call(refuse, type, index));
    }
}
