package dev.firn.sql.internal.function.conversion;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.value.CastErrors;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A format model for numbers, such as {@code $9,999.00}: it both writes and reads. */
final class NumberFormatModel {
    private static final Pattern ELEMENT =
            Pattern.compile("(?i)(\"[^\"]*\"|FM|FX|TM9|TME|TM|MI|E{2,5}|[09XDGSB])|[^\\w\"|]|_");
    private static final Pattern DIGIT = Pattern.compile("[09X]");
    private static final int LONGEST_PLAIN = 64;

    private final String model;

    /** The elements as written, since the case of X and EE shows in the result. */
    private final List<String> written = new ArrayList<>();

    private final List<String> elements;
    private final int point;
    private final int wholePlaces;
    private final int fractionPlaces;
    private final boolean hex;
    private final Pattern reader;

    NumberFormatModel(String model) {
        this.model = model;
        for (Matcher element = ELEMENT.matcher(model); element.find(); ) {
            written.add(element.group());
        }
        this.elements = written.stream().map(NumberFormatModel::normal).toList();
        this.point = elements.contains(".") ? elements.indexOf(".") : elements.size();
        this.wholePlaces = places(0, point);
        this.fractionPlaces = places(point, elements.size());
        this.hex = elements.contains("X");
        boolean minimal = elements.stream().anyMatch(element -> element.startsWith("TM"));
        if (!String.join("", written).equals(model)
                || elements.lastIndexOf(".") > point
                || minimal == (wholePlaces + fractionPlaces > 0)
                || (hex && (point < elements.size() || elements.contains("EE")))) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Bad format model for a number: '" + model + "'")
                    .withRemedy("Its elements are 9 0 . , D G $ % S MI B X EE FM TM9 TME and \"quoted text\".");
        }
        this.reader = reader();
    }

    private static String normal(String element) {
        String upper = element.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "D" -> ".";
            case "G" -> ",";
            case "EEE", "EEEE", "EEEEE" -> "EE";
            default -> element.startsWith("\"") ? element : upper;
        };
    }

    private int places(int from, int to) {
        return (int) elements.subList(from, to).stream().filter(DIGIT::matches).count();
    }

    private boolean hasSign() {
        return elements.contains("S") || elements.contains("MI");
    }

    private static String literal(String element) {
        return switch (element) {
            case "FM", "FX", "B", "_" -> "";
            default -> element.startsWith("\"") ? element.substring(1, element.length() - 1) : element;
        };
    }

    /** Writes a Long, a BigDecimal or a Double. */
    String format(Object value) {
        if (value instanceof Double floating && !Double.isFinite(floating)) {
            return Numbers.text(floating);
        }
        BigDecimal number = Numbers.exact(value).movePointRight(elements.contains("%") ? 2 : 0);
        return new Writing(value instanceof Double ? number.stripTrailingZeros() : number).text();
    }

    /** One number on its way through the elements. A sign and a $ wait until there is a digit to stand before. */
    private final class Writing {
        private final BigDecimal number;
        private final String digits;
        private final int exponent;
        private final boolean negative;
        private final StringBuilder text = new StringBuilder();
        private final StringBuilder waiting = new StringBuilder();
        private boolean fill = true;
        private boolean signed = hasSign() || hex;
        private boolean started;
        private int place;

        Writing(BigDecimal number) {
            int places = wholePlaces + fractionPlaces;
            BigDecimal rounded = number.round(new MathContext(places, RoundingMode.HALF_UP));
            this.number = number;
            this.exponent = elements.contains("EE") && number.signum() != 0
                    ? rounded.precision() - rounded.scale() - wholePlaces
                    : 0;
            BigInteger unscaled = number.movePointLeft(exponent)
                    .setScale(fractionPlaces, RoundingMode.HALF_UP)
                    .unscaledValue();
            this.negative = unscaled.signum() < 0;
            boolean complement = hex && !hasSign() && unscaled.bitLength() <= 4 * places;
            String bare = (complement ? unscaled.mod(BigInteger.ONE.shiftLeft(4 * places)) : unscaled.abs())
                    .toString(hex ? 16 : 10);
            this.digits = bare.length() > places ? "#".repeat(places) : "0".repeat(places - bare.length()) + bare;
        }

        String text() {
            for (int i = 0; i < elements.size(); i++) {
                String element = elements.get(i);
                switch (element) {
                    case "FM" -> fill = !fill;
                    case "0", "9", "X" -> digit(i);
                    case "," -> text.append(started ? "," : space());
                    case "." -> begin().append('.');
                    case "S" -> symbol(negative ? "-" : "+");
                    case "MI" -> symbol(negative ? "-" : space());
                    case "$" -> symbol("$");
                    case "EE" -> text.append(exponent(written.get(i)));
                    case "TM", "TM9", "TME" -> minimal(i);
                    default -> text.append(literal(element));
                }
            }
            return text.toString();
        }

        private String space() {
            return fill ? " " : "";
        }

        private void symbol(String symbol) {
            (started ? text : waiting).append(symbol);
        }

        private StringBuilder begin() {
            if (!started) {
                text.append(signed ? "" : negative ? "-" : space()).append(waiting);
                started = true;
            }
            return text;
        }

        private void digit(int index) {
            char digit = digits.charAt(place++);
            boolean shown = index < point
                    ? started
                            || digit != '0'
                            || elements.get(index).equals("0")
                            || (place == wholePlaces && !elements.contains("B"))
                    : elements.subList(index, elements.size()).contains("0")
                            || digits.substring(place - 1).chars().anyMatch(each -> each != '0');
            if (shown) {
                begin().append(written.contains("x") ? digit : Character.toUpperCase(digit));
            } else {
                text.append(space());
            }
        }

        /** EE takes the room that it needs; the longer forms have a sign and a fixed number of digits. */
        private String exponent(String element) {
            int room = element.length() - 2;
            String size = Integer.toString(Math.abs(exponent));
            if (room == 0) {
                return element.substring(0, 1) + exponent;
            }
            return element.substring(0, 1)
                    + (exponent < 0 ? "-" : "+")
                    + (size.length() > room ? "#".repeat(room) : "0".repeat(room - size.length()) + size);
        }

        private void minimal(int index) {
            String plain = number.abs().toPlainString();
            BigDecimal bare = number.abs().stripTrailingZeros();
            int power = bare.precision() - bare.scale() - 1;
            String scientific = bare.movePointLeft(power).stripTrailingZeros().toPlainString()
                    + (written.get(index).endsWith("e") ? "e" : "E")
                    + power;
            text.append(number.signum() < 0 ? "-" : "");
            signed = true;
            begin().append(elements.get(index).equals("TME") || plain.length() > LONGEST_PLAIN ? scientific : plain);
        }
    }

    /** Each group of the pattern holds a piece of the number or its sign. A digit may be left out, but not added. */
    private Pattern reader() {
        StringBuilder regex = new StringBuilder("(?i)");
        String sign = hasSign() ? "" : "\\s*([-+]?)";
        for (int i = 0; i < elements.size(); i++) {
            String element = elements.get(i);
            regex.append(places(0, i) == 0 && i <= point ? sign : "").append(spelling(element));
            if (i >= point && (i == point || DIGIT.matches(element)) && places(i + 1, elements.size()) == 0) {
                regex.append(")?");
            }
        }
        return Pattern.compile(regex.toString());
    }

    private String spelling(String element) {
        return switch (element) {
            case "0", "9", "X" -> hex ? "([0-9A-F]?)" : "(\\d?)";
            case "," -> ",?";
            case "." -> "(?:(\\.)";
            case "S", "MI" -> "\\s*([-+]?)\\s*";
            case "EE" -> "(E[-+]?\\d{1,3})";
            case "TM", "TM9", "TME" -> "([\\d.]+(?:E[-+]?\\d{1,3})?)";
            case "_", " " -> "\\s*";
            default -> Pattern.quote(literal(element));
        };
    }

    /** Reads a number, or fails. */
    BigDecimal parse(String text) {
        Matcher found = reader.matcher(text.strip());
        StringBuilder signs = new StringBuilder();
        StringBuilder digits = new StringBuilder();
        int groups = found.matches() ? found.groupCount() : 0;
        for (int group = 1; group <= groups; group++) {
            String piece = Objects.requireNonNullElse(found.group(group), "");
            (piece.equals("-") || piece.equals("+") ? signs : digits).append(piece);
        }
        String bare = hex && !digits.isEmpty() ? new BigInteger(digits.toString(), 16).toString() : digits.toString();
        return Numbers.parse(signs + bare)
                .map(number -> number.movePointLeft(elements.contains("%") ? 2 : 0))
                .orElseThrow(() -> ErrorCode.INVALID_CAST.error(
                        CastErrors.unrecognized("Numeric value", text).problem() + " with format '" + model + "'"));
    }
}
