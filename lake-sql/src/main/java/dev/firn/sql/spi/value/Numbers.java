package dev.firn.sql.spi.value;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Numbers as values: their types, their text, and how they are made to fit. */
public final class Numbers {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?");
    private static final MathContext FLOAT_TEXT = new MathContext(10, RoundingMode.HALF_EVEN);

    private Numbers() {}

    public static int wholeDigits(SqlType type) {
        return type.precision() - type.scale();
    }

    /** Returns the decimal type with so many digits before and after the point, as far as 38 digits go. */
    public static SqlType decimal(int wholeDigits, int scale) {
        return SqlType.decimal(Math.max(1, Math.min(wholeDigits + scale, SqlType.MAX_PRECISION)), scale);
    }

    /** Returns the narrowest exact type that holds a number, or failing that FLOAT. */
    public static SqlType typeOf(BigDecimal number) {
        BigDecimal bare = number.stripTrailingZeros();
        int scale = Math.max(bare.scale(), 0);
        int whole = Math.max(bare.precision() - bare.scale(), 0);
        if (whole + scale > SqlType.MAX_PRECISION) {
            return SqlType.DOUBLE;
        }
        return scale == 0 && whole < SqlType.BIGINT.precision()
                ? SqlType.integer(whole)
                : decimal(Math.max(whole, 1), scale);
    }

    /** Reads digits, with any sign, point, exponent and surrounding space. */
    public static Optional<BigDecimal> parse(String text) {
        String bare = text.strip();
        return bare.length() <= 1000 && NUMBER.matcher(bare).matches()
                ? Optional.of(new BigDecimal(bare))
                : Optional.empty();
    }

    /** Returns a Long, a BigDecimal or a finite Double as a BigDecimal. */
    public static BigDecimal exact(Object number) {
        if (number instanceof Double floating) {
            if (!Double.isFinite(floating)) {
                throw outOfRange(text(floating));
            }
            return BigDecimal.valueOf(floating);
        }
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
    }

    /** Rounds a number half away from zero to a numeric type, or fails if it has too many digits before the point. */
    public static Object fit(BigDecimal number, SqlType type) {
        if (!type.isExact()) {
            return number.doubleValue();
        }
        BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
        boolean fits = switch (type.kind()) {
            case INT32 -> rounded.unscaledValue().bitLength() < Integer.SIZE;
            case INTEGER -> rounded.unscaledValue().bitLength() < Long.SIZE;
            default -> rounded.precision() <= type.precision();
        };
        if (!fits) {
            throw outOfRange(number.scale() < -SqlType.MAX_PRECISION ? number.toString() : number.toPlainString())
                    .withRemedy("It does not fit " + type + ".");
        }
        return type.kind() == SqlType.Kind.DECIMAL ? rounded : (Object) rounded.longValue();
    }

    public static FirnException outOfRange(String number) {
        return ErrorCode.OUT_OF_RANGE.error("Numeric value '" + number + "' is out of range");
    }

    /** Reads a FLOAT, which may also be NaN or infinite. */
    static Optional<Double> parseFloat(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "nan" -> Optional.of(Double.NaN);
            case "inf", "+inf", "infinity", "+infinity" -> Optional.of(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> Optional.of(Double.NEGATIVE_INFINITY);
            default -> parse(text).map(exact -> Double.parseDouble(text.strip()));
        };
    }

    /** Returns a FLOAT as a cast to text gives it: with ten significant digits, but every digit of a whole number. */
    public static String text(double number) {
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? "NaN" : number > 0 ? "inf" : "-inf";
        }
        BigDecimal exact = BigDecimal.valueOf(number);
        int exponent = exact.precision() - exact.scale() - 1;
        if (number == 0 || (exponent >= -5 && exponent < 15)) {
            return (exponent < FLOAT_TEXT.getPrecision()
                            ? exact.round(FLOAT_TEXT)
                            : exact.setScale(0, RoundingMode.HALF_EVEN))
                    .stripTrailingZeros()
                    .toPlainString();
        }
        return String.format(Locale.ROOT, "%.9e", number).replaceFirst("\\.?0*e", "e");
    }
}
