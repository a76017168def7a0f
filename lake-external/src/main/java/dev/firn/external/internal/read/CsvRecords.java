package dev.firn.external.internal.read;

import dev.firn.api.SqlType;
import dev.firn.external.internal.format.FileFormat;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Splits delimited text by Snowflake's rules. No CSV library has them: there is one escape for enclosed fields and
 * another for the rest, an escape before an ordinary character is data, and both delimiters may be any string.
 */
final class CsvRecords implements Records {
    private static final int MAX_RECORD = SqlType.VARCHAR.precision();

    private final Lookahead in;
    private final FileFormat.Csv format;
    private final FileFormat.Punctuation marks;
    private final boolean newlineEnds;
    private final String mayInterrupt;
    private final StringBuilder field = new StringBuilder();
    private int recordLength;
    private int width;

    CsvRecords(Reader text, FileFormat.Csv format) throws IOException {
        this.in = new Lookahead(text);
        this.format = format;
        this.marks = format.punctuation();
        this.newlineEnds =
                marks.recordDelimiter().equals("\n") || marks.recordDelimiter().equals("\r\n");
        this.mayInterrupt = "\r\n" + marks.recordDelimiter() + marks.fieldDelimiter() + marks.escapeUnenclosed();
        skipHeader();
    }

    private void skipHeader() throws IOException {
        for (int lines = 0; lines < format.skipHeader() && in.peek(0) != Lookahead.END; ) {
            char letter = in.take();
            if (letter == '\n' || (letter == '\r' && in.peek(0) != '\n')) {
                lines++;
            }
        }
    }

    @Override
    public Optional<Item> next() throws IOException {
        while (format.skipBlankLines() && recordEnd(0) > 0) {
            in.skip(recordEnd(0));
        }
        if (in.peek(0) == Lookahead.END || isClosingNewline()) {
            return Optional.empty();
        }
        // With a single column, a blank line is a record with an empty field.
        if (width > 1 && recordEnd(0) > 0) {
            throw malformed("the line is blank", "Set SKIP_BLANK_LINES = TRUE to pass over such lines.");
        }
        recordLength = 0;
        List<@Nullable String> fields = new ArrayList<>(width);
        fields.add(field());
        while (in.isAt(marks.fieldDelimiter(), 0)) {
            in.skip(marks.fieldDelimiter().length());
            grow();
            fields.add(field());
        }
        in.skip(recordEnd(0));
        width = fields.size();
        return Optional.of(new Fields(fields));
    }

    /** Editors end a file with a newline, whatever ends its records. */
    private boolean isClosingNewline() throws IOException {
        return !newlineEnds && in.peek(0) == '\n' && in.peek(1) == Lookahead.END;
    }

    private @Nullable String field() throws IOException {
        field.setLength(0);
        skipSpace();
        if (in.isAt(marks.quote(), 0)) {
            enclosed();
            String text = field.toString();
            return format.nullIf().contains(text) ? null : text;
        }
        boolean escaped = unenclosed();
        while (format.trimSpace() && !field.isEmpty() && isSpace(field.charAt(field.length() - 1))) {
            field.setLength(field.length() - 1);
        }
        String text = field.toString();
        boolean isNull = (text.isEmpty() && format.emptyFieldAsNull())
                || (!escaped && format.nullIf().contains(text));
        return isNull ? null : text;
    }

    /** Reads to the end of the field, and tells whether an escape took effect in it. */
    private boolean unenclosed() throws IOException {
        boolean escaped = false;
        for (int letter = in.peek(0); letter != Lookahead.END; letter = in.peek(0)) {
            int length = 1;
            if (mayInterrupt.indexOf(letter) >= 0) {
                if (isAtFieldEnd()) {
                    break;
                }
                int protectedLength = in.isAt(marks.escapeUnenclosed(), 0) ? escapable() : 0;
                if (protectedLength > 0) {
                    in.skip(1);
                    escaped = true;
                    length = protectedLength;
                }
            }
            append(length);
        }
        return escaped;
    }

    /** Returns the length of what follows an escape in an unenclosed field, if that is a thing to escape. */
    private int escapable() throws IOException {
        if (in.isAt(marks.fieldDelimiter(), 1)) {
            return marks.fieldDelimiter().length();
        } else if (in.isAt(marks.escapeUnenclosed(), 1) || in.isAt(marks.quote(), 1)) {
            return 1;
        }
        refuseLineBreak(1);
        return recordEnd(1);
    }

    private void enclosed() throws IOException {
        long line = in.line();
        long column = in.column();
        in.skip(1);
        while (true) {
            if (in.peek(0) == Lookahead.END) {
                throw new MalformedFileException("the quote that opens this field is never closed", line, column, "");
            }
            boolean atQuote = in.isAt(marks.quote(), 0);
            if (atQuote && !in.isAt(marks.quote(), 1)) {
                break;
            }
            if (atQuote || (in.isAt(marks.escape(), 0) && isSpecialInQuotes())) {
                in.skip(1);
            }
            refuseLineBreak(0);
            append(1);
        }
        in.skip(1);
        skipSpace();
        if (in.peek(0) != Lookahead.END && !isAtFieldEnd()) {
            throw malformed(
                    "found '" + (char) in.peek(0) + "' after a closing quote, in place of a delimiter",
                    "Double each quote inside a field, or check FIELD_DELIMITER, ESCAPE and TRIM_SPACE.");
        }
    }

    private boolean isSpecialInQuotes() throws IOException {
        return in.isAt(marks.quote(), 1)
                || in.isAt(marks.escape(), 1)
                || in.isAt(marks.fieldDelimiter(), 1)
                || recordEnd(1) > 0;
    }

    private void refuseLineBreak(int ahead) throws IOException {
        if (!format.multiLine() && recordEnd(ahead) > 0) {
            throw malformed("a field runs past the end of its record", "Set MULTI_LINE = TRUE to allow that.");
        }
    }

    private void skipSpace() throws IOException {
        while (format.trimSpace() && isSpace(in.peek(0)) && !isAtFieldEnd()) {
            in.skip(1);
        }
    }

    private static boolean isSpace(int letter) {
        return letter == ' ' || letter == '\t';
    }

    private boolean isAtFieldEnd() throws IOException {
        return in.isAt(marks.fieldDelimiter(), 0) || recordEnd(0) > 0;
    }

    /** Returns the length of the record delimiter that starts this far ahead, or 0. */
    private int recordEnd(int ahead) throws IOException {
        if (newlineEnds) {
            return in.peek(ahead) == '\n' ? 1 : in.isAt("\r\n", ahead) ? 2 : 0;
        }
        return in.isAt(marks.recordDelimiter(), ahead) ? marks.recordDelimiter().length() : 0;
    }

    private void append(int count) throws MalformedFileException {
        for (int i = 0; i < count; i++) {
            grow();
            field.append(in.take());
        }
    }

    private void grow() throws MalformedFileException {
        if (++recordLength > MAX_RECORD) {
            throw malformed("the record is longer than 128 MB", "Check RECORD_DELIMITER, and that quotes are closed.");
        }
    }

    private MalformedFileException malformed(String problem, String remedy) {
        return new MalformedFileException(problem, in.line(), in.column(), remedy);
    }
}
