package dev.firn.sql.internal.function.conversion;

import static dev.firn.api.SqlType.BINARY;
import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.DuckDbTemplates.unlessNull;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.convert.CastShortcuts;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.trino.TrinoCasts;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import dev.firn.sql.spi.value.Times;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Conversions that take a format. Without one, each is a cast. */
public final class ConversionFunctions {
    private static final String TRY = "TRY_";
    private static final int FINEST_SCALE = 9;
    private static final String PLAIN_TIMES = "from ISO 8601, or exactly in a format of common elements";

    public static final List<SqlFunction> ALL = Stream.of(
                    List.of(scalar(
                                    "TO_CHAR/TO_VARCHAR(value [, format])",
                                    "Converts to text, by a format model for a number or a time, or for BINARY as `'HEX'`,"
                                            + " `'BASE64'` or `'UTF-8'`.",
                                    ConversionFunctions::text)
                            .onTrino(ConversionFunctions::textOnTrino)
                            .limitedOnTrino("a format only for a date or timestamp, with common elements")),
                    limited(
                            "without a format",
                            withTry(
                                    "TO_NUMBER/TO_DECIMAL/TO_NUMERIC(value [, format] [, precision [, scale]])",
                                    "Converts to NUMBER, by default with no digits after the point, and rounds.",
                                    ConversionFunctions::decimal)),
                    limited(
                            "without a format",
                            withTry(
                                    "TO_DOUBLE(value [, format])",
                                    "Converts to FLOAT.",
                                    c -> number(c, DOUBLE, c.count() > 1))),
                    withTry("TO_BOOLEAN(value)", "Converts to BOOLEAN.", c -> cast(c, BOOLEAN)),
                    limited(
                            "without a format",
                            withTry(
                                    "TO_BINARY(text [, format])",
                                    "Converts to BINARY from `'HEX'` (the default), `'BASE64'` or `'UTF-8'`.",
                                    ConversionFunctions::binary)),
                    limited(
                            PLAIN_TIMES,
                            withTry(
                                    "TO_DATE/DATE(value [, format])",
                                    "Converts to DATE. Under the name DATE it reads a number as it does a string of digits.",
                                    ConversionFunctions::date)),
                    limited(
                            "from ISO 8601",
                            withTry(
                                    "TO_TIME/TIME(value [, format])",
                                    "Converts to TIME.",
                                    c -> temporal(c, SqlType.TIME))),
                    limited(PLAIN_TIMES, timestamp("TO_TIMESTAMP/TO_TIMESTAMP_NTZ", SqlType.TIMESTAMP_NTZ)),
                    limited(PLAIN_TIMES, timestamp("TO_TIMESTAMP_LTZ", SqlType.TIMESTAMP_LTZ)),
                    timestamp("TO_TIMESTAMP_TZ", SqlType.TIMESTAMP_TZ))
            .flatMap(List::stream)
            .toList();

    private ConversionFunctions() {}

    /** Declares a conversion, and its twin that gives NULL on failure. They share a definition. */
    static List<SqlFunction> withTry(String usage, String summary, Function<Invocation, Expr> definition) {
        SqlFunction strict = scalar(usage, summary, definition);
        List<String> names = strict.names().stream()
                .filter(name -> name.contains("_"))
                .map(name -> TRY + name)
                .toList();
        String lenient = "As " + strict.name() + ", but NULL on failure.";
        return List.of(strict, new SqlFunction(names, strict.kind(), strict.parameters(), lenient, definition));
    }

    /** Returns a kernel as it is, or for the TRY_ twin one that gives NULL on failure. */
    static Kernel guarded(Invocation c, Kernel kernel) {
        return c.name().startsWith(TRY) ? Casts.lenient(kernel) : kernel;
    }

    private static List<SqlFunction> limited(String limit, List<SqlFunction> twins) {
        return twins.stream().map(each -> each.limitedOnTrino(limit)).toList();
    }

    /** Translates TO_CHAR of a time. The call has a fourth operand only if strftime can write its format. */
    private static String textOnTrino(Expr.Call call) {
        if (call.arguments().size() < 4) {
            throw TrinoTemplates.refusal(call, "with this format");
        }
        return TrinoTimes.formatted("#1", TrinoTemplates.required(call, 3, String.class));
    }

    /**
     * Translates parsing by a format. Trino reads more loosely than Firn, so text is refused unless formatting the
     * result gives it back.
     */
    private static String parsedOnTrino(Expr.Call call) {
        String strptime = TrinoTemplates.required(call, 3, String.class);
        if (strptime.matches(".*%[fg].*")) {
            throw TrinoTemplates.refusal(call, "with fractions in its format");
        }
        String format = TrinoTimes.format(strptime);
        return TrinoTemplates.let(
                "w",
                "TRY(date_parse(#1, " + format + "))",
                "CASE WHEN date_format(w, " + format
                        + ") = #1 AND year(w) >= 1 AND year(w) <= 9999 THEN CAST(w AS #T) WHEN #1 IS NOT NULL THEN "
                        + TrinoTemplates.refuse(
                                "Function " + call.operation() + " of text that is not exactly in its format")
                        + " END");
    }

    private static List<SqlFunction> timestamp(String names, SqlType type) {
        return withTry(
                names + "(value [, format_or_scale])",
                "Converts to " + type.kind() + ". A number is seconds since 1970, or with scale 3 milliseconds.",
                c -> c.count() == 2 && c.type(1).isExact() ? epoch(c, type) : temporal(c, type));
    }

    private static Expr cast(Invocation c, SqlType type) {
        return Casts.cast(c, c.value(0), type, c.name().startsWith(TRY));
    }

    private static boolean isAuto(Expr format) {
        return format instanceof Expr.Constant constant && constant.value() instanceof String text && isAuto(text);
    }

    private static boolean isAuto(String format) {
        return format.equalsIgnoreCase("AUTO");
    }

    private static Expr text(Invocation c) {
        SqlType from = c.type(0);
        if (c.count() == 1 || from.kind() == Kind.NULL || isAuto(c.value(1))) {
            return cast(c, VARCHAR);
        } else if (from.isTemporal()) {
            return timeText(c);
        } else if (from.kind() == Kind.BINARY) {
            Kernel kernel = a -> EncodingFunctions.encode((byte[]) a.value(0), EncodingFunctions.format(a.text(1)));
            return c.java(VARCHAR, kernel, c.value(0), c.text(1));
        }
        Kernel kernel = a -> a.prepared(a.text(1), NumberFormatModel.class, NumberFormatModel::new)
                .format(a.value(0));
        return c.java(VARCHAR, kernel, c.number(0), c.text(1));
    }

    private static Expr timeText(Invocation c) {
        Optional<String> plain = model(c).flatMap(TimeFormatModel::strftime);
        Kernel kernel = a -> a.prepared(a.text(1), TimeFormatModel.class, TimeFormatModel::new)
                .format(Times.shown((Temporal) a.value(0), a.type(0), ZoneId.of(a.text(2))));
        if (plain.isEmpty() || c.type(0).kind() == Kind.TIME) {
            return c.java(VARCHAR, kernel, c.value(0), c.text(1), c.zone());
        }
        return c.java(
                VARCHAR,
                kernel,
                when("year(#1) BETWEEN 1000 AND 9999", "strftime(#1, #4)"),
                c.cast(c.value(0), SqlType.TIMESTAMP_NTZ),
                c.text(1),
                c.zone(),
                Exprs.of(plain.get()));
    }

    private static Optional<TimeFormatModel> model(Invocation c) {
        return c.text(1) instanceof Expr.Constant constant && constant.value() instanceof String text
                ? Optional.of(new TimeFormatModel(text))
                : Optional.empty();
    }

    private static Expr decimal(Invocation c) {
        boolean format = c.count() > 1 && !c.type(1).isNumeric();
        int first = format ? 2 : 1;
        c.refuse(c.count() > first + 2, "takes its format before the precision");
        return number(c, SqlType.decimal(small(c, first, SqlType.MAX_PRECISION), small(c, first + 1, 0)), format);
    }

    private static int small(Invocation c, int index, int fallback) {
        return index < c.count() ? Math.toIntExact(c.constant(index, SqlType.INT32, Long.class)) : fallback;
    }

    private static Expr number(Invocation c, SqlType type, boolean format) {
        if (!format || isAuto(c.value(1))) {
            return cast(c, type);
        }
        Kernel kernel = a -> Numbers.fit(
                a.prepared(a.text(1), NumberFormatModel.class, NumberFormatModel::new)
                        .parse(a.text(0)),
                a.resultType());
        return c.java(type, guarded(c, kernel), c.text(0), c.text(1));
    }

    private static Expr binary(Invocation c) {
        Kernel kernel = a -> EncodingFunctions.decode(a.text(0), EncodingFunctions.format(a.text(1)));
        return c.count() == 1 ? cast(c, BINARY) : c.java(BINARY, guarded(c, kernel), c.text(0), c.text(1));
    }

    private static Expr date(Invocation c) {
        return c.name().equals("DATE") && c.count() == 1 && c.type(0).isExact()
                ? c.cast(c.text(0), SqlType.DATE)
                : temporal(c, SqlType.DATE);
    }

    private static Expr temporal(Invocation c, SqlType type) {
        if (c.count() == 1 || isAuto(c.value(1))) {
            return cast(c, type);
        }
        Kernel kernel = guarded(c, ConversionFunctions::parseTemporal);
        Optional<String> plain = model(c).flatMap(TimeFormatModel::strptime);
        if (plain.isEmpty()) {
            return c.java(type, kernel, c.text(0), c.text(1), c.zone());
        }
        // DuckDB reads more loosely, so its answer counts only if writing it gives the text back.
        Operation.Shortcut exact = unlessNull("CASE WHEN strftime(try_strptime(#1, #4), #4) = #1"
                + " AND #1 NOT LIKE '%infinity' THEN try_strptime(#1, #4) END");
        Expr[] operands = {c.text(0), c.text(1), c.zone(), Exprs.of(plain.get())};
        return c.cast(
                TrinoTemplates.translated(
                        c.java(SqlType.TIMESTAMP_NTZ, kernel, exact, operands), ConversionFunctions::parsedOnTrino),
                type);
    }

    private static Object parseTemporal(Arguments a) {
        ZoneId zone = ZoneId.of(a.text(2));
        if (isAuto(a.text(1))) {
            return Times.convert(a.text(0), VARCHAR, a.resultType(), zone);
        }
        TimeFormatModel model = a.prepared(a.text(1), TimeFormatModel.class, TimeFormatModel::new);
        return Times.as(model.parse(a.text(0), a.resultType()), a.resultType(), zone);
    }

    private static Expr epoch(Invocation c, SqlType type) {
        int scale = small(c, 1, 0);
        c.refuse(scale < 0 || scale > FINEST_SCALE, "takes a scale from 0 to " + FINEST_SCALE);
        Expr number = c.number(0).type().isExact() ? c.number(0) : c.cast(c.value(0), SqlType.NUMBER);
        Kernel kernel = a -> Times.convert(
                a.decimal(0).movePointLeft((int) a.integer(1)), SqlType.NUMBER, a.resultType(), ZoneId.of(a.text(2)));
        return TrinoTemplates.translated(
                c.java(
                        type,
                        guarded(c, kernel),
                        CastShortcuts.fromEpoch(number.type(), scale, type),
                        number,
                        Exprs.of(scale),
                        c.zone()),
                call -> TrinoCasts.ofEpoch("#1", number.type(), scale, type));
    }
}
