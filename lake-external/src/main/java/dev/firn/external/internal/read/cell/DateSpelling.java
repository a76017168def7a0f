package dev.firn.external.internal.read.cell;

import java.time.Month;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A date as people write it, with a year of four digits: {@code 31.01.2026}, {@code 1/31/2026}, {@code 2026/01/31},
 * {@code 31 Jan 2026}, {@code January 31, 2026}.
 *
 * @param first the day or the month, if the order is open; otherwise the month
 * @param open whether the spelling leaves the order of day and month open
 * @param rest the time of day, with the space before it
 */
public record DateSpelling(int year, int first, int second, boolean open, String separator, String rest) {
    private static final String REST = "(?:(?:,?\\h+|T)(\\d.*))?";
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)" + REST);
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})" + REST);
    private static final Pattern DAY_NAME =
            Pattern.compile("(\\d\\d?)(?:\\.|st|nd|rd|th)?[- ]([A-Za-z]{3,9})\\.?[-, ] ?(\\d{4})" + REST);
    private static final Pattern NAME_DAY =
            Pattern.compile("([A-Za-z]{3,9})\\.? (\\d\\d?)(?:st|nd|rd|th)?,? (\\d{4})" + REST);
    private static final int MONTHS = 12;

    public static Optional<DateSpelling> of(String cell) {
        String text = CellText.strip(cell);
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches()) {
            return Optional.of(new DateSpelling(
                    number(parts, 1), number(parts, 3), number(parts, 4), false, parts.group(2), rest(parts)));
        } else if (parts.usePattern(YEAR_LAST).matches()) {
            return Optional.of(new DateSpelling(
                    number(parts, 4), number(parts, 1), number(parts, 3), true, parts.group(2), rest(parts)));
        } else if (parts.usePattern(DAY_NAME).matches()) {
            return named(parts, 2, 1);
        }
        return parts.usePattern(NAME_DAY).matches() ? named(parts, 1, 2) : Optional.empty();
    }

    private static Optional<DateSpelling> named(Matcher parts, int month, int day) {
        String name = parts.group(month).toUpperCase(Locale.ROOT);
        return Stream.of(Month.values())
                .filter(each -> each.name().startsWith(name))
                .findFirst()
                .map(each -> new DateSpelling(
                        number(parts, 3), each.getValue(), number(parts, day), false, " ", rest(parts)));
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }

    private static String rest(Matcher parts) {
        String time = parts.group(parts.groupCount());
        return time == null ? "" : " " + time;
    }

    public boolean provesDayFirst() {
        return open && first > MONTHS && second <= MONTHS;
    }

    public boolean provesMonthFirst() {
        return open && second > MONTHS && first <= MONTHS;
    }

    /** Tells whether the two orders give two dates. */
    public boolean isAmbiguous() {
        return open && first != second && first <= MONTHS && second <= MONTHS;
    }

    /** Returns the ISO spelling, which may be of no real day. The order counts only if this one is ambiguous. */
    public String iso(boolean dayFirst) {
        boolean swapped = isAmbiguous() ? dayFirst : provesDayFirst();
        return String.valueOf(10_000 + year).substring(1) + "-" + twoDigits(swapped ? second : first) + "-"
                + twoDigits(swapped ? first : second) + rest;
    }

    private static String twoDigits(int number) {
        return number < 10 ? "0" + number : String.valueOf(number);
    }
}
