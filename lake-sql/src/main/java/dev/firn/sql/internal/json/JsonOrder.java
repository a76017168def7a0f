package dev.firn.sql.internal.json;

import dev.firn.sql.spi.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The order of semi-structured values: booleans, numbers by value, strings, objects, arrays, and last null. */
public final class JsonOrder {
    private static final int EXPONENT_BIAS = 5000;
    private static final char END = '\1';
    private static final Pattern DOUBLE = Pattern.compile(Json.MARK + "(-?\\d\\.\\d+e[-+]\\d+)");

    private JsonOrder() {}

    /** Returns text whose order by code point is the order of the values. */
    public static String key(String canonical) {
        return keyOfTree(Json.tree(canonical));
    }

    /** Returns text that is equal for equal values: a double is spelled as the exact number that it equals. */
    public static String identity(String canonical) {
        return canonical.indexOf(Json.MARK) < 0
                ? canonical
                : DOUBLE.matcher(canonical).replaceAll(number -> Json.text(shortest(number.group(1))));
    }

    private static BigDecimal shortest(String digits) {
        return BigDecimal.valueOf(Double.parseDouble(digits));
    }

    private static String keyOfTree(Object tree) {
        StringBuilder key = new StringBuilder();
        append(tree, key);
        return key.toString();
    }

    private static void append(Object tree, StringBuilder key) {
        if (tree instanceof Boolean flag) {
            key.append(flag ? "a1" : "a0");
        } else if (tree instanceof BigDecimal number) {
            appendNumber(number, key.append('b'));
        } else if (tree instanceof Double number) {
            if (Double.isFinite(number)) {
                appendNumber(BigDecimal.valueOf(number), key.append('b'));
            } else {
                key.append(number.isNaN() ? "b6" : number > 0 ? "b5" : "b1");
            }
        } else if (tree instanceof String text) {
            key.append('c');
            // The two lowest characters are moved up, so that the end of a string sorts before any more of it.
            text.chars().forEach(c -> key.append(c <= 2 ? "\2" + c : String.valueOf((char) c)));
            key.append(END);
        } else if (tree instanceof Map<?, ?> members) {
            key.append('d');
            members.forEach((name, value) -> {
                append(name, key);
                append(value, key);
            });
            key.append(END);
        } else if (tree instanceof List<?> elements) {
            key.append('e');
            elements.forEach(element -> append(element, key));
            key.append(END);
        } else {
            key.append('f');
        }
    }

    /** Sign, then exponent, then digits; for a negative number both are mirrored. */
    private static void appendNumber(BigDecimal number, StringBuilder key) {
        int sign = number.signum();
        key.append(3 + sign);
        if (sign != 0) {
            BigDecimal bare = number.abs().stripTrailingZeros();
            key.append(String.format(Locale.ROOT, "%04d", EXPONENT_BIAS + sign * (bare.precision() - bare.scale())));
            bare.unscaledValue().toString().chars().forEach(c -> key.append(sign > 0 ? c - '0' : '9' - c));
            key.append(sign > 0 ? '!' : '~');
        }
    }
}
