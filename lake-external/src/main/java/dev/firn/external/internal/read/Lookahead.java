package dev.firn.external.internal.read;

import java.io.IOException;
import java.io.Reader;

/** Characters that can be looked at before they are taken, with the line and column of the next one. */
final class Lookahead {
    static final int END = -1;

    private final Reader in;
    private final char[] buffer = new char[1 << 14];
    private int next;
    private int limit;
    private long line = 1;
    private long column = 1;

    Lookahead(Reader in) {
        this.in = in;
    }

    /** Returns the character this far ahead, or {@link #END}. */
    int peek(int ahead) throws IOException {
        while (next + ahead >= limit) {
            System.arraycopy(buffer, next, buffer, 0, limit - next);
            limit -= next;
            next = 0;
            int count = in.read(buffer, limit, buffer.length - limit);
            if (count < 0) {
                return END;
            }
            limit += count;
        }
        return buffer[next + ahead];
    }

    /** Tells whether a symbol starts this far ahead. The empty symbol is nowhere. */
    boolean isAt(String symbol, int ahead) throws IOException {
        for (int i = 0; i < symbol.length(); i++) {
            if (peek(ahead + i) != symbol.charAt(i)) {
                return false;
            }
        }
        return !symbol.isEmpty();
    }

    /** Takes a character that has been looked at. */
    char take() {
        char letter = buffer[next++];
        if (letter == '\n') {
            line++;
            column = 0;
        }
        column++;
        return letter;
    }

    /** Passes over characters that have been looked at. */
    void skip(int count) {
        for (int i = 0; i < count; i++) {
            take();
        }
    }

    long line() {
        return line;
    }

    long column() {
        return column;
    }
}
