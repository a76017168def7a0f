package dev.firn.external.internal.read.csv;

import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Checks that some lines of delimited text are as plain as {@code DelimitedFiles} must be, and finds the columns that
 * hold only plainly spelled numbers or dates. It looks at bytes and makes no strings, at a fraction of the cost of parsing.
 */
public final class PlainCsvLines {
    public static final int NUMBER = 1;
    public static final int DATE = 2;
    private static final int ANY = NUMBER | DATE;
    private static final int NOT_PLAIN = -1;
    private static final int MAX_DIGITS = SqlType.MAX_PRECISION;

    private final byte delimiter;
    private final int quote;
    private final boolean crlf;
    private final List<byte[]> nulls;
    /** The bytes that end a run of ordinary bytes. */
    private final boolean[] stops = new boolean[256];

    private byte[] kinds = new byte[0];
    private long count;
    private int kind;
    private boolean ascii = true;

    PlainCsvLines(FileFormat.Csv format, boolean crlf) {
        FileFormat.Punctuation marks = format.punctuation();
        this.delimiter = (byte) marks.fieldDelimiter().charAt(0);
        this.quote = marks.quote().isEmpty() ? Integer.MAX_VALUE : marks.quote().charAt(0);
        this.crlf = crlf;
        this.nulls = format.values().nullIf().stream()
                .map(text -> text.getBytes(StandardCharsets.US_ASCII))
                .toList();
        for (int letter = 0; letter < stops.length; letter++) {
            stops[letter] = (letter < ' ' && letter != '\t')
                    || letter >= 0x80
                    || (marks.fieldDelimiter() + marks.quote() + marks.escapeUnenclosed()).indexOf(letter) >= 0;
        }
    }

    /** Returns for each column the kinds that all its values are of. */
    byte[] kinds() {
        return kinds;
    }

    long count() {
        return count;
    }

    /** Checks some whole lines, and tells whether they are plain and have as many fields as the earlier ones. */
    boolean scan(byte[] text, int from, int to) {
        for (int at = from; at < to; count++) {
            at = line(text, at);
            if (at == NOT_PLAIN) {
                return false;
            }
        }
        try {
            return ascii
                    || StandardCharsets.UTF_8
                                    .newDecoder()
                                    .decode(ByteBuffer.wrap(text, from, to - from))
                                    .length()
                            > 0;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Returns where the next line starts. */
    private int line(byte[] text, int start) {
        int at = start - 1;
        int column = 0;
        do {
            at = text[at + 1] == quote ? quoted(text, at + 1) : bare(text, at + 1);
            if (at == NOT_PLAIN || (column == kinds.length && count > 0)) {
                return NOT_PLAIN;
            } else if (column == kinds.length) {
                kinds = Arrays.copyOf(kinds, column + 1);
                kinds[column] = ANY;
            }
            kinds[column++] &= (byte) kind;
        } while (text[at] == delimiter && column < PlainCsvFile.MAX_WIDTH);
        boolean ends = crlf ? text[at] == '\r' && text[at + 1] == '\n' : text[at] == '\n';
        return ends && at > start && column == kinds.length ? at + (crlf ? 2 : 1) : NOT_PLAIN;
    }

    /** Returns the end of a field without quotes. */
    private int bare(byte[] text, int start) {
        int spelled = value(text, start);
        int at = spelled;
        while (true) {
            while (!stops[text[at] & 0xFF]) {
                at++;
            }
            if (text[at] >= 0) {
                break;
            }
            ascii = false;
            at++;
        }
        kind = at == start ? ANY : at == spelled ? kind : 0;
        if (text[at] == '\\' && at == start && text[at + 1] == 'N' && isNull(text, start, at + 2)) {
            kind = ANY;
            return at + 2;
        }
        return at;
    }

    /** Returns the end of the number or date that starts here, and notes its kind. */
    private int value(byte[] text, int start) {
        int first = text[start] == '-' ? start + 1 : start;
        int whole = digits(text, first);
        kind = whole > first && whole - first <= MAX_DIGITS ? NUMBER : 0;
        if (text[whole] == '.') {
            int end = digits(text, whole + 1);
            kind = end > whole + 1 && end - whole <= MAX_DIGITS ? kind : 0;
            return end;
        } else if (text[whole] == '-'
                && whole == start + 4
                && text[start] > '0'
                && digits(text, whole + 1) == whole + 3
                && text[whole + 3] == '-'
                && digits(text, whole + 4) == whole + 6) {
            kind = DATE;
            return whole + 6;
        }
        return whole;
    }

    private static int digits(byte[] text, int start) {
        int at = start;
        while ((char) (text[at] - '0') < 10) {
            at++;
        }
        return at;
    }

    /** Returns the place after the closing quote. */
    private int quoted(byte[] text, int start) {
        int spelled = value(text, start + 1);
        for (int at = spelled; ; at++) {
            if (text[at] == quote && text[at + 1] != quote) {
                kind = at == spelled ? kind : 0;
                return isNull(text, start + 1, at) ? NOT_PLAIN : at + 1;
            } else if (text[at] == quote) {
                at++;
            } else if (text[at] < 0) {
                ascii = false;
            } else if (text[at] < ' ' && text[at] != '\t') {
                return NOT_PLAIN;
            }
        }
    }

    private boolean isNull(byte[] text, int from, int to) {
        for (byte[] marker : nulls) {
            if (Arrays.equals(marker, 0, marker.length, text, from, to)) {
                return true;
            }
        }
        return false;
    }
}
