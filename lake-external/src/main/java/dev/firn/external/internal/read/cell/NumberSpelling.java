package dev.firn.external.internal.read.cell;

import java.text.Normalizer;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers as people write them: {@code 1.234,5}, {@code 1 234.5}, {@code (12.50)}, {@code 12.50-}. */
public final class NumberSpelling {
    private static final Pattern WITH_POINT = pattern("\\.", ",");
    private static final Pattern WITH_COMMA = pattern(",", "\\.");
    private static final Pattern NEGATIVE = Pattern.compile("\\(([^-+]+)\\)|([^-+]+)-");
    private static final int LONGEST = 200;

    private NumberSpelling() {}

    private static Pattern pattern(String mark, String group) {
        return Pattern.compile("([-+]?)(\\d*|[1-9]\\d{0,2}([ '’" + group + "])\\d{3}(?:\\3\\d{3})*)(?:" + mark
                + "(\\d+))?([eE][-+]?\\d{1,3})?");
    }

    /** Returns the plain spelling of a cell, if it is a number under this decimal separator. */
    public static Optional<String> read(String cell, char separator) {
        if (isPlain(cell, separator)) {
            return Optional.of(cell.replace(separator, '.'));
        } else if (cell.isEmpty()
                || cell.length() > LONGEST
                || Character.isLetter(cell.charAt(0))
                || cell.chars().anyMatch(letter -> Character.getType(letter) == Character.OTHER_NUMBER)) {
            return Optional.empty();
        }
        String text = Normalizer.normalize(cell, Normalizer.Form.NFKC)
                .replace('−', '-')
                .strip();
        Matcher negative = NEGATIVE.matcher(text);
        if (negative.matches()) {
            text = "-"
                    + Objects.requireNonNullElse(negative.group(1), negative.group(2))
                            .strip();
        }
        Matcher parts = (separator == '.' ? WITH_POINT : WITH_COMMA).matcher(text);
        if (!parts.matches() || (parts.group(2).isEmpty() && parts.group(4) == null)) {
            return Optional.empty();
        }
        return Optional.of(parts.group(1)
                + parts.group(2).replaceAll("\\D", "")
                + (parts.group(4) == null ? "" : "." + parts.group(4))
                + Objects.requireNonNullElse(parts.group(5), ""));
    }

    private static boolean isPlain(String cell, char separator) {
        int mark = cell.indexOf(separator);
        int start = cell.startsWith("-") ? 1 : 0;
        for (int i = start; i < cell.length(); i++) {
            if (i != mark && (cell.charAt(i) < '0' || cell.charAt(i) > '9')) {
                return false;
            }
        }
        return cell.length() > start && cell.length() <= LONGEST && mark != cell.length() - 1;
    }
}
