package dev.firn.api.spi.beans;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Converts between Java's classes of numbers. Each method throws {@link ArithmeticException} rather than change the
 * number, except that a floating-point type takes the nearest value to a fraction.
 */
public final class ExactNumbers {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private ExactNumbers() {}

    public static long toLong(Number number) {
        return isWhole(number) ? number.longValue() : toDecimal(number).longValueExact();
    }

    /** As {@link #toLong(Number)}, for a number that must be between two bounds, which are included. */
    public static long toLong(Number number, long least, long most) {
        long whole = toLong(number);
        if (whole < least || whole > most) {
            throw new ArithmeticException();
        }
        return whole;
    }

    /** A floating-point number counts as the digits that it prints, so {@code 0.1} is one tenth. */
    public static BigDecimal toDecimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        } else if (isWhole(number)) {
            return BigDecimal.valueOf(number.longValue());
        }
        try {
            return new BigDecimal(number.toString());
        } catch (NumberFormatException notFinite) {
            throw new ArithmeticException();
        }
    }

    public static double toDouble(Number number) {
        double nearest = number.doubleValue();
        return number instanceof Double || (isWhole(number) && Math.abs(nearest) < EXACT_IN_DOUBLE)
                ? nearest
                : checked(number, nearest);
    }

    public static float toFloat(Number number) {
        return (float) checked(number, number.floatValue());
    }

    private static double checked(Number number, double nearest) {
        boolean fits;
        if (number instanceof Double || number instanceof Float) {
            double given = number.doubleValue();
            fits = Double.isFinite(nearest) == Double.isFinite(given) && (nearest == 0) == (given == 0);
        } else if (!Double.isFinite(nearest)) {
            fits = false;
        } else if (isWhole(number)
                || number instanceof BigInteger
                || toDecimal(number).scale() == 0) {
            fits = new BigDecimal(nearest).compareTo(toDecimal(number)) == 0;
        } else {
            fits = (nearest == 0) == (toDecimal(number).signum() == 0);
        }
        if (!fits) {
            throw new ArithmeticException();
        }
        return nearest;
    }

    private static boolean isWhole(Number number) {
        return number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte;
    }
}
