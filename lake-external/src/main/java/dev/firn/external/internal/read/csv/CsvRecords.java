package dev.firn.external.internal.read.csv;

import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.HeaderNames;
import dev.firn.external.internal.read.record.LookaheadReader;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Splits delimited text by Snowflake's rules. No CSV library has them: there is one escape for enclosed fields and
 * another for the rest, an escape before an ordinary character is data, and both delimiters may be any string.
 */
public final class CsvRecords implements Records {
    private static final int MAX_FIELDS = 65_536;

    private final LookaheadReader in;
    private final FileFormat.Csv format;
    private final FileFormat.Punctuation marks;
    private final List<String> nullIf;
    private final boolean trims;
    private final boolean newlineEnds;
    private final boolean returnEnds;
    private final String mayInterrupt;
    private final StringBuilder field = new StringBuilder();
    private long[] spots = {1, 1};
    private int recordLength;
    private int count;
    private int width;
    private List<String> header = List.of();

    /**
     * Starts reading. Under AUTO_DETECT, blank lines and the header are returned like any other record, for the caller
     * to sort out.
     */
    public CsvRecords(Reader text, FileFormat.Csv format) throws IOException {
        this.in = new LookaheadReader(text);
        this.format = format;
        this.marks = format.punctuation();
        this.nullIf = format.values().nullIf();
        this.trims = format.values().trimSpace();
        this.newlineEnds = marks.endsAtNewline();
        this.returnEnds = format.detects("RECORD_DELIMITER");
        this.mayInterrupt = "\r\n" + marks.recordDelimiter() + marks.fieldDelimiter() + marks.escapeUnenclosed();
        while (in.line() <= format.skipHeader() && in.peek(0) != LookaheadReader.END) {
            if (in.take() == '\r' && in.peek(0) == '\n') {
                in.take();
            }
        }
        in.forgive();
        if (format.parseHeader()
                && format.detection().isEmpty()
                && next().orElse(null) instanceof Records.Fields names) {
            header = HeaderNames.names(names.values());
        }
    }

    @Override
    public Optional<Item> next() throws IOException {
        while (format.skipBlankLines() && recordEnd(0) > 0) {
            in.skip(recordEnd(0));
        }
        if (in.peek(0) == LookaheadReader.END || isClosingNewline()) {
            return Optional.empty();
        }
        // With a single column, a blank line is a record with an empty field.
        boolean blank = width > 1 && recordEnd(0) > 0 && !format.detects("SKIP_BLANK_LINES");
        if (blank) {
            defer("the line is blank", "Set SKIP_BLANK_LINES = TRUE to pass over such lines.");
        }
        in.startRecord();
        recordLength = 0;
        count = 0;
        List<@Nullable String> fields = new ArrayList<>(width);
        fields.add(field());
        while (in.isAt(marks.fieldDelimiter(), 0)) {
            in.skip(marks.fieldDelimiter().length());
            fields.add(field());
        }
        in.skip(recordEnd(0));
        width = blank ? width : fields.size();
        in.endRecord();
        return Optional.of(new Records.Fields(fields));
    }

    /** Tells whether only a final newline is left. Editors add one even if the record delimiter is something else. */
    private boolean isClosingNewline() throws IOException {
        return !newlineEnds && in.peek(0) == '\n' && in.peek(1) == LookaheadReader.END;
    }

    private @Nullable String field() throws IOException {
        startField();
        skipSpace();
        if (in.isAt(marks.quote(), 0)) {
            enclosed();
            String text = field.toString();
            return nullIf.contains(text) ? null : text;
        }
        boolean escaped = unenclosed();
        while (trims && !field.isEmpty() && isSpace(field.charAt(field.length() - 1))) {
            field.setLength(field.length() - 1);
        }
        String text = field.toString();
        boolean isNull = (text.isEmpty() && format.emptyFieldAsNull()) || (!escaped && nullIf.contains(text));
        return isNull ? null : text;
    }

    private void startField() throws MalformedFileException {
        if (count == MAX_FIELDS) {
            throw MalformedFileException.ofFile(
                    "the record has more than " + MAX_FIELDS + " fields", in.spot(), "Check RECORD_DELIMITER.");
        } else if (2 * count == spots.length) {
            spots = Arrays.copyOf(spots, 2 * spots.length);
        }
        spots[2 * count] = in.line();
        spots[2 * count++ + 1] = in.column();
        field.setLength(0);
    }

    /** Reads to the end of the field, and tells whether an escape took effect in it. */
    private boolean unenclosed() throws IOException {
        boolean escaped = false;
        for (int letter = in.peek(0); letter != LookaheadReader.END; letter = in.peek(0)) {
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

    /**
     * Returns the length of the delimiter, quote or escape that follows an escape in an unenclosed field; 0 for
     * anything else.
     */
    private int escapable() throws IOException {
        if (in.isAt(marks.fieldDelimiter(), 1)) {
            return marks.fieldDelimiter().length();
        } else if (in.isAt(marks.escapeUnenclosed(), 1) || in.isAt(marks.quote(), 1)) {
            return 1;
        }
        return refusesLineBreak(1) ? 0 : recordEnd(1);
    }

    private void enclosed() throws IOException {
        Spot opening = in.spot();
        in.skip(1);
        while (true) {
            if (in.peek(0) == LookaheadReader.END) {
                throw MalformedFileException.ofFile("the quote that opens this field is never closed", opening, "");
            }
            boolean atQuote = in.isAt(marks.quote(), 0);
            if (atQuote && !in.isAt(marks.quote(), 1)) {
                break;
            }
            if (atQuote || (in.isAt(marks.escape(), 0) && isSpecialInQuotes())) {
                in.skip(1);
            }
            if (refusesLineBreak(0)) {
                return;
            }
            append(1);
        }
        in.skip(1);
        skipSpace();
        if (in.peek(0) != LookaheadReader.END && !isAtFieldEnd()) {
            String problem = "found '" + (char) in.peek(0) + "' after a closing quote, in place of a delimiter";
            String remedy = "Double each quote inside a field, or check FIELD_DELIMITER, ESCAPE and TRIM_SPACE.";
            if (in.line() > opening.line()) {
                // A stray quote has swallowed lines, and nobody can say how many records they were.
                throw MalformedFileException.ofFile(
                        problem + ", in the field from line " + opening.line(), in.spot(), remedy);
            }
            defer(problem, remedy);
            unenclosed();
        }
    }

    private boolean isSpecialInQuotes() throws IOException {
        return in.isAt(marks.quote(), 1)
                || in.isAt(marks.escape(), 1)
                || in.isAt(marks.fieldDelimiter(), 1)
                || recordEnd(1) > 0;
    }

    private boolean refusesLineBreak(int ahead) throws IOException {
        boolean refused = !format.multiLine() && recordEnd(ahead) > 0;
        if (refused) {
            defer("a field runs past the end of its record", "Set MULTI_LINE = TRUE to allow that.");
        }
        return refused;
    }

    private void skipSpace() throws IOException {
        while (trims && isSpace(in.peek(0)) && !isAtFieldEnd()) {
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
        if (!newlineEnds) {
            return in.isAt(marks.recordDelimiter(), ahead)
                    ? marks.recordDelimiter().length()
                    : 0;
        }
        int letter = in.peek(ahead);
        if (letter != '\r') {
            return letter == '\n' ? 1 : 0;
        }
        return in.peek(ahead + 1) == '\n' ? 2 : returnEnds ? 1 : 0;
    }

    private void append(int letters) throws MalformedFileException {
        for (int i = 0; i < letters; i++) {
            if (++recordLength > MAX_LENGTH) {
                throw MalformedFileException.tooLong(
                        new Spot(spots[0], spots[1]), "Check RECORD_DELIMITER, and that quotes are closed.");
            }
            field.append(in.take());
        }
    }

    private void defer(String problem, String remedy) {
        in.defer(MalformedFileException.ofRecord(problem, in.spot(), remedy));
    }

    @Override
    public Optional<Spot> spot(int position) {
        int index = position < 1 || position > count ? 0 : position - 1;
        return Optional.of(new Spot(spots[2 * index], spots[2 * index + 1]));
    }

    @Override
    public String text() {
        return in.recordText();
    }

    @Override
    public List<String> header() {
        return header;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
