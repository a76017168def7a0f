package dev.firn.external.internal.read.json;

import dev.firn.external.internal.read.record.LookaheadReader;
import dev.firn.external.internal.read.record.MalformedFileException;
import dev.firn.external.internal.read.record.Records;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;

/**
 * Finds where each document of a file starts and ends, by its brackets and quotes alone. So the size of a record is
 * known before any tree is built, and a bad record does not spoil the records after it.
 */
final class JsonSplitter {
    private static final int MAX_DEPTH = 1000;

    private final LookaheadReader in;
    private final boolean stripsOuterArray;
    private final StringBuilder document = new StringBuilder();
    private final BitSet isObject = new BitSet();
    private Records.Spot start = Records.Spot.START;
    private Optional<Records.Spot> outerArray = Optional.empty();
    private int depth;

    JsonSplitter(LookaheadReader in, boolean stripsOuterArray) {
        this.in = in;
        this.stripsOuterArray = stripsOuterArray;
    }

    /** Returns the text of the next document, which may well not be JSON. */
    Optional<String> next() throws IOException {
        if (!advance()) {
            return Optional.empty();
        }
        start = in.spot();
        in.startRecord();
        document.setLength(0);
        depth = 0;
        int first = in.peek(0);
        if (first == '{' || first == '[') {
            container();
        } else if (first == '"' || first == '\'') {
            string();
        } else {
            do {
                take();
            } while (in.peek(0) > ' ' && in.peek(0) != ',' && in.peek(0) != ']');
        }
        return Optional.of(document.toString());
    }

    Records.Spot start() {
        return start;
    }

    /** After a bad document, moves to where a good one is sure to start, and tells whether there is such a place. */
    boolean recover() throws IOException {
        if (outerArray.isPresent()) {
            return depth == 0;
        }
        boolean container = document.charAt(0) == '{' || document.charAt(0) == '[';
        // The later lines of a pretty-printed document do not start documents of their own.
        boolean spansLines = container && in.line() > start.line();
        while (in.peek(0) != LookaheadReader.END && !(in.column() == 1 && (!spansLines || opens(in.peek(0))))) {
            in.take();
        }
        in.forgive();
        return true;
    }

    /** Moves past white space, commas and the brackets of an outer array. */
    private boolean advance() throws IOException {
        for (int letter = in.peek(0); letter != LookaheadReader.END; letter = in.peek(0)) {
            if (stripsOuterArray && letter == (outerArray.isPresent() ? ']' : '[')) {
                outerArray = outerArray.isPresent() ? Optional.empty() : Optional.of(in.spot());
            } else if (" \t\r\n,".indexOf(letter) < 0) {
                return true;
            }
            in.take();
        }
        if (outerArray.isPresent()) {
            throw MalformedFileException.ofFile(
                    "the array that opens here is never closed", outerArray.get(), "Check that the file is complete.");
        }
        return false;
    }

    private void container() throws IOException {
        int last = '[';
        do {
            int letter = in.peek(0);
            if (letter == LookaheadReader.END
                    || (depth > 0 && in.column() == 1 && opens(letter) && !takesValue(last))) {
                return;
            } else if (letter == '"' || letter == '\'') {
                string();
            } else {
                nest(take());
            }
            last = letter > ' ' ? letter : last;
        } while (depth > 0);
    }

    private void nest(char letter) throws MalformedFileException {
        if (opens(letter)) {
            isObject.set(++depth, letter == '{');
            if (depth > MAX_DEPTH) {
                throw MalformedFileException.ofFile(
                        "the document is nested more than " + MAX_DEPTH + " levels deep", start, "");
            }
        } else if (letter == '}' || letter == ']') {
            depth--;
        }
    }

    private boolean takesValue(int last) {
        return last == ':' || last == '[' || (last == ',' && !isObject.get(depth));
    }

    private static boolean opens(int letter) {
        return letter == '{' || letter == '[';
    }

    /** Reads to the end of a string. A line break also ends it, since no valid string holds one. */
    private void string() throws IOException {
        char quote = take();
        for (int letter = in.peek(0); letter != LookaheadReader.END && letter != '\n'; letter = in.peek(0)) {
            if (take() == quote) {
                return;
            } else if (letter == '\\' && in.peek(0) >= ' ') {
                take();
            }
        }
    }

    private char take() throws MalformedFileException {
        if (document.length() == Records.MAX_LENGTH) {
            throw MalformedFileException.tooLong(start, "If the file is one array, set STRIP_OUTER_ARRAY = TRUE.");
        }
        char letter = in.take();
        document.append(letter);
        return letter;
    }
}
