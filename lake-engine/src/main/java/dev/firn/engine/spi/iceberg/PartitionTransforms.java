package dev.firn.engine.spi.iceberg;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BucketUtil;

/** Iceberg's partition transforms as expressions. None of them depends on a time zone. */
public final class PartitionTransforms {
    private static final long MICROS_PER_HOUR = 3_600_000_000L;
    private static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    private static final Operation MICROS = Operation.embedded("EPOCH_MICROS", "epoch_us(#1)");
    private static final Operation YEARS = Operation.embedded("EPOCH_YEARS", "(year(make_timestamp(#1)) - 1970)");
    private static final Operation MONTHS = Operation.embedded(
            "EPOCH_MONTHS", "((year(make_timestamp(#1)) - 1970) * 12 + month(make_timestamp(#1)) - 1)");
    private static final Operation FLOOR_DIVIDE =
            Operation.embedded("FLOOR_DIVIDE", "((#1 - ((#1 % #2) + #2) % #2) // #2)");
    private static final Operation FLOOR_TO = Operation.embedded("FLOOR_TO", "CAST(#1 - ((#1 % #2) + #2) % #2 AS #T)");
    private static final Operation PREFIX = Operation.embedded("PREFIX", "array_slice(#1, 1, #2)");
    private static final Operation CONVERT = Operation.embedded("CONVERT", "CAST(#1 AS #T)");
    private static final Operation HEX = Operation.embedded("HEX", "hex(#1)");
    private static final Operation BUCKET = Operation.java("BUCKET", PartitionTransforms::bucket);

    private PartitionTransforms() {}

    /**
     * Returns the expression for a column's partition value, given its Iceberg type. Years, months, days, hours and
     * buckets are BIGINT.
     */
    public static Expr apply(Transform<?, ?> transform, Expr column, Type stored) {
        Expr value = column.type().kind() == SqlType.Kind.TIMESTAMP_TZ
                ? Functions.cast(column, SqlType.TIMESTAMP_LTZ)
                : column;
        // Iceberg's transform classes are not public, so a transform is known by its text in the metadata: bucket[16].
        String text = transform.toString();
        int open = text.indexOf('[');
        long argument = open < 0 ? 0 : Long.parseLong(text.substring(open + 1, text.length() - 1));
        return switch (open < 0 ? text : text.substring(0, open)) {
            case "identity" -> value;
            case "void" -> Exprs.nullOf(value.type());
            case "year" -> Exprs.call(YEARS, SqlType.BIGINT, micros(value));
            case "month" -> Exprs.call(MONTHS, SqlType.BIGINT, micros(value));
            case "day" -> units(value, MICROS_PER_DAY);
            case "hour" -> units(value, MICROS_PER_HOUR);
            case "truncate" -> truncate(value, stored, argument);
            case "bucket" ->
                Exprs.call(
                        BUCKET,
                        SqlType.BIGINT,
                        hashed(value, stored),
                        Exprs.of(stored.typeId().name()),
                        Exprs.of(argument));
            default -> throw ErrorCode.UNSUPPORTED.error("The partition transform " + text + " is not supported");
        };
    }

    private static Expr micros(Expr value) {
        return Exprs.call(MICROS, SqlType.BIGINT, value);
    }

    private static Expr units(Expr value, long micros) {
        return Exprs.call(FLOOR_DIVIDE, SqlType.BIGINT, micros(value), Exprs.of(micros));
    }

    private static Expr truncate(Expr value, Type stored, long width) {
        if (stored instanceof Types.DecimalType decimal) {
            SqlType wide = SqlType.decimal(SqlType.MAX_PRECISION, decimal.scale());
            return Exprs.call(
                    FLOOR_TO, wide, value, new Expr.Constant(BigDecimal.valueOf(width, decimal.scale()), wide));
        }
        return value.type().isExact()
                ? Exprs.call(FLOOR_TO, SqlType.BIGINT, value, Exprs.of(width))
                : Exprs.call(PREFIX, value.type(), value, Exprs.of(width));
    }

    /** Returns a value as the integer, decimal or text that {@link #bucket} hashes. */
    private static Expr hashed(Expr value, Type stored) {
        return switch (stored.typeId()) {
            case DATE -> units(value, MICROS_PER_DAY);
            case TIME, TIMESTAMP -> micros(value);
            case UUID -> Exprs.call(CONVERT, SqlType.VARCHAR, value);
            case BINARY -> Exprs.call(HEX, SqlType.VARCHAR, value);
            default -> value;
        };
    }

    private static Object bucket(Arguments arguments) {
        int hash = switch (arguments.text(1)) {
            case "STRING" -> BucketUtil.hash(arguments.text(0));
            case "DECIMAL" -> BucketUtil.hash(arguments.decimal(0));
            case "UUID" -> BucketUtil.hash(UUID.fromString(arguments.text(0)));
            case "BINARY" -> BucketUtil.hash(ByteBuffer.wrap(HexFormat.of().parseHex(arguments.text(0))));
            default -> BucketUtil.hash(arguments.integer(0));
        };
        return (hash & Integer.MAX_VALUE) % arguments.integer(2);
    }
}
