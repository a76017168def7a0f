package dev.firn.external.internal.read.cell;

import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Classifies and tidies the text of a cell in a delimited file. */
public final class CellText {
    private static final Pattern PADDING = Pattern.compile("^[\\s\\h]+|(?<![\\s\\h])[\\s\\h]++$");
    private static final Pattern DATE_OR_FLAG =
            Pattern.compile("(?i)\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}([ T].*)?|\\d\\d?:\\d\\d.*|true|false");

    private CellText() {}

    public static boolean isBlank(@Nullable String cell) {
        return cell == null || strip(cell).isEmpty();
    }

    /** Takes white space off both ends, no-break spaces too. */
    public static String strip(String cell) {
        boolean bare = cell.isEmpty() || (isPrinted(cell.charAt(0)) && isPrinted(cell.charAt(cell.length() - 1)));
        return bare ? cell : PADDING.matcher(cell).replaceAll("");
    }

    private static boolean isPrinted(char letter) {
        return letter > ' ' && letter < 0xA0;
    }

    /** Tells whether a cell is a number, a date, a time or a boolean. */
    public static boolean isTyped(@Nullable String cell) {
        return cell != null
                && (number(cell).isPresent()
                        || DATE_OR_FLAG.matcher(strip(cell)).matches()
                        || DateSpelling.of(cell).isPresent());
    }

    /** Returns a cell's number, under whichever decimal separator makes it one. */
    public static Optional<String> number(String cell) {
        return NumberSpelling.read(cell, '.').or(() -> NumberSpelling.read(cell, ','));
    }

    /** Drops blank cells from the end, but keeps at least so many. */
    public static List<@Nullable String> withoutEmptyTail(List<@Nullable String> cells, int least) {
        int size = cells.size();
        while (size > least && isBlank(cells.get(size - 1))) {
            size--;
        }
        return cells.subList(0, size);
    }

    /** Composes letters and their accents into single characters, since macOS writes them apart. */
    public static String composed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x300
                    && (Character.getType(text.charAt(i)) == Character.NON_SPACING_MARK
                            || (text.charAt(i) >= 0x1161 && text.charAt(i) <= 0x11C2))) {
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }
}
