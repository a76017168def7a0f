package dev.firn.sql.internal.convert;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Implicit conversions: which common type values take when they meet, and which conversions need no cast. */
public final class Coercion {
    /** The type that text takes in arithmetic, unless it is a constant. */
    private static final SqlType TEXT_AS_NUMBER = SqlType.decimal(SqlType.MAX_PRECISION, 5);

    /**
     * The type that text and variants take when compared with an exact number. Its scale keeps them from being rounded
     * to that number.
     */
    private static final SqlType UNKNOWN_NUMBER = SqlType.decimal(SqlType.MAX_PRECISION, 12);

    /** The order of kinds for a common type: an earlier kind is converted to a later one, if that conversion exists. */
    private static final List<Kind> PRECEDENCE = List.of(
            Kind.NULL,
            Kind.VARIANT,
            Kind.VARCHAR,
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.DOUBLE,
            Kind.BOOLEAN,
            Kind.UUID,
            Kind.BINARY,
            Kind.TIME,
            Kind.DATE,
            Kind.TIMESTAMP_NTZ,
            Kind.TIMESTAMP_LTZ,
            Kind.TIMESTAMP_TZ,
            Kind.LIST,
            Kind.MAP,
            Kind.STRUCT,
            Kind.OBJECT,
            Kind.ARRAY);

    private Coercion() {}

    /** Converts a value implicitly, or refuses. */
    public static Expr coerce(CallSite site, Expr value, SqlType type) {
        SqlType from = value.type();
        if (!isImplicit(from, type)) {
            throw site.error(ErrorCode.TYPE_MISMATCH, "Expected " + type + " but got " + from)
                    .withRemedy(CastRules.exists(from, type) ? "Add a cast." : "");
        }
        return CastRules.changesNothing(from, type) ? value : site.cast(value, type);
    }

    /** Tells whether Snowflake converts without a cast. */
    public static boolean isImplicit(SqlType from, SqlType to) {
        if (from.kind() == Kind.NULL || from.kind() == Kind.VARIANT || from.kind() == to.kind()) {
            return true;
        } else if (to.kind() == Kind.VARIANT) {
            return from.isJson() || from.isNumeric() || from.kind() == Kind.BOOLEAN;
        } else if (to.isJson()) {
            return from.isJson() && CastRules.exists(from, to);
        } else if (from.kind() == Kind.BOOLEAN) {
            return to.kind() == Kind.VARCHAR;
        } else if (from.isNumeric()) {
            return to.isNumeric() || to.kind() == Kind.VARCHAR || to.kind() == Kind.BOOLEAN;
        }
        return CastRules.exists(from, to);
    }

    /** Returns a value as a number for arithmetic, if it can be one. */
    public static Optional<Expr> number(CallSite site, Expr value) {
        return switch (value.type().kind()) {
            case INTEGER, DECIMAL, DOUBLE -> Optional.of(value);
            case NULL -> Optional.of(site.cast(value, SqlType.integer(1)));
            case VARIANT -> Optional.of(site.cast(value, SqlType.DOUBLE));
            case VARCHAR -> Optional.of(site.cast(value, spelledNumber(value).orElse(TEXT_AS_NUMBER)));
            default -> Optional.empty();
        };
    }

    private static Optional<SqlType> spelledNumber(Expr value) {
        return value instanceof Expr.Constant constant && constant.value() instanceof String text
                ? Numbers.parse(text).map(Numbers::typeOf)
                : Optional.empty();
    }

    /** Returns the type that holds all these values, as for a CASE or a UNION. */
    public static SqlType common(CallSite site, List<Expr> values) {
        boolean variant = values.stream().anyMatch(value -> value.type().kind() == Kind.VARIANT);
        if (variant && values.stream().allMatch(value -> isImplicit(value.type(), SqlType.VARIANT))) {
            return SqlType.VARIANT;
        }
        return widest(site, values, TEXT_AS_NUMBER);
    }

    private static SqlType widest(CallSite site, List<Expr> values, SqlType unknownNumber) {
        boolean numbers = values.stream().anyMatch(value -> value.type().isExact());
        SqlType widest = SqlType.NULL;
        for (Expr value : values) {
            SqlType type = value.type();
            if (numbers && (type.kind() == Kind.VARCHAR || type.kind() == Kind.VARIANT)) {
                type = type.kind() == Kind.VARCHAR ? spelledNumber(value).orElse(unknownNumber) : unknownNumber;
            }
            widest = wider(site, widest, type);
        }
        return widest;
    }

    private static SqlType wider(CallSite site, SqlType left, SqlType right) {
        if (PRECEDENCE.indexOf(left.kind()) > PRECEDENCE.indexOf(right.kind())) {
            return wider(site, right, left);
        } else if (left.kind() == right.kind() && right.kind() != Kind.DECIMAL) {
            SqlType wider = left.precision() > right.precision() ? left : right;
            return left.zones().equals(right.zones())
                    ? wider
                    : wider.inZones(left.zones().stream()
                            .filter(right.zones()::contains)
                            .toList());
        } else if (left.isExact() && right.isExact()) {
            int scale = Math.max(left.scale(), right.scale());
            return Numbers.decimal(Math.max(Numbers.wholeDigits(left), Numbers.wholeDigits(right)), scale);
        } else if (!isImplicit(left, right)) {
            throw mismatch(site, left, right);
        }
        return right.kind() == Kind.VARCHAR && left.kind() != Kind.NULL ? SqlType.VARCHAR : right;
    }

    private static FirnException mismatch(CallSite site, SqlType left, SqlType right) {
        return site.error(ErrorCode.TYPE_MISMATCH, "Types " + left + " and " + right + " cannot be combined");
    }

    /**
     * Converts values so that they can be compared for equality. Where constants allow it, the one value that is not a
     * constant stays as it is, so that files can be pruned by it.
     */
    public static List<Expr> forComparison(CallSite site, List<Expr> values) {
        List<Expr> varying = values.stream()
                .filter(value -> !(value instanceof Expr.Constant))
                .toList();
        SqlType type = varying.size() == 1 && fitAll(values, varying.get(0).type())
                ? varying.get(0).type()
                : widest(site, values, UNKNOWN_NUMBER);
        SqlType unbounded = switch (type.kind()) {
            case INTEGER -> SqlType.BIGINT;
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> type.withFractionDigits(9);
            case TIMESTAMP_TZ -> SqlType.TIMESTAMP_LTZ;
            default -> type;
        };
        return values.stream().map(value -> comparable(site, value, unbounded)).toList();
    }

    private static boolean fitAll(List<Expr> values, SqlType type) {
        return type.isExact()
                && values.stream()
                        .allMatch(value -> !(value instanceof Expr.Constant constant)
                                || constant.value() == null
                                || (constant.type().isExact() && fits(Numbers.exact(constant.value()), type)));
    }

    private static boolean fits(BigDecimal number, SqlType type) {
        SqlType own = Numbers.typeOf(number);
        return own.scale() <= type.scale()
                && (type.kind() == Kind.INTEGER
                        ? own.kind() == Kind.INTEGER
                        : Numbers.wholeDigits(own) <= Numbers.wholeDigits(type));
    }

    /**
     * Converts one operand of a comparison. A number too large for the common type is clamped, which leaves the
     * comparison's result the same.
     */
    private static Expr comparable(CallSite site, Expr value, SqlType type) {
        if (type.isJson()) {
            return JsonComparison.identity(site, coerce(site, value, type));
        } else if (type.kind() == Kind.DECIMAL && value.type().kind() == Kind.VARIANT) {
            return JsonComparison.asNumber(site, value, type);
        } else if (type.kind() != Kind.DECIMAL
                || !value.type().isExact()
                || value instanceof Expr.Constant
                || Numbers.wholeDigits(value.type()) <= Numbers.wholeDigits(type)) {
            return coerce(site, value, type);
        }
        BigDecimal most = new BigDecimal("9".repeat(type.precision())).movePointLeft(type.scale());
        String sql = "coalesce(TRY_CAST(#1 AS #T), CASE WHEN #1 > #2 THEN #3 WHEN #1 < #2 THEN -#3 END)";
        return TrinoTemplates.translated(
                DuckDbTemplates.sql(
                        type, sql, value, site.cast(Exprs.of(0), value.type()), new Expr.Constant(most, type)),
                sql);
    }
}
