package dev.firn.external.internal.read.record;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Characters that can be looked at before they are taken, with the line and column of the next one. */
public final class LookaheadReader {
    public static final int END = -1;
    private static final int KEPT = 2000;

    private final Reader in;
    private final char[] buffer = new char[1 << 14];
    private final char[] kept = new char[KEPT];
    private int keptLength;
    private int next;
    private int limit;
    private long line = 1;
    private long column = 1;
    private boolean afterReturn;
    private @Nullable MalformedFileException fault;

    public LookaheadReader(Reader in) {
        this.in = in;
    }

    /** Returns the character this far ahead, or {@link #END}. */
    public int peek(int ahead) throws IOException {
        while (next + ahead >= limit) {
            if (!fill()) {
                return END;
            }
        }
        return buffer[next + ahead];
    }

    private boolean fill() throws IOException {
        System.arraycopy(buffer, next, buffer, 0, limit - next);
        limit -= next;
        next = 0;
        try {
            int count = in.read(buffer, limit, buffer.length - limit);
            limit += Math.max(count, 0);
            return count >= 0;
        } catch (MalformedFileException e) {
            if (e.endsFile()) {
                throw e;
            }
            defer(e);
            buffer[limit++] = 0xFFFD;
            return true;
        }
    }

    /** Tells whether a symbol starts this far ahead. The empty symbol is nowhere. */
    public boolean isAt(String symbol, int ahead) throws IOException {
        for (int i = 0; i < symbol.length(); i++) {
            if (peek(ahead + i) != symbol.charAt(i)) {
                return false;
            }
        }
        return !symbol.isEmpty();
    }

    /** Takes a character that has been looked at. */
    public char take() {
        char letter = buffer[next++];
        if (letter == '\r' || letter == '\n') {
            line += letter == '\n' && afterReturn ? 0 : 1;
            column = 0;
        }
        afterReturn = letter == '\r';
        column++;
        if (keptLength < KEPT) {
            kept[keptLength++] = letter;
        }
        return letter;
    }

    /** Passes over characters that have been looked at. */
    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            take();
        }
    }

    public long line() {
        return line;
    }

    public long column() {
        return column;
    }

    public Records.Spot spot() {
        return new Records.Spot(line, column);
    }

    public void startRecord() {
        keptLength = 0;
    }

    /** Returns the first of the characters taken since the record started. */
    public String recordText() {
        return new String(kept, 0, keptLength).stripTrailing();
    }

    /** Notes a fault of this record, which is thrown once the record has been read to its end. The first one stays. */
    public void defer(MalformedFileException found) {
        fault = fault == null ? found : fault;
    }

    public void endRecord() throws MalformedFileException {
        MalformedFileException found = fault;
        fault = null;
        if (found != null) {
            throw found;
        }
    }

    /** Forgets the deferred fault, for lines that turn out not to be a record. */
    public void forgive() {
        fault = null;
    }

    public void close() throws IOException {
        in.close();
    }
}
