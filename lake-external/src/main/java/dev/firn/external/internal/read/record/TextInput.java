package dev.firn.external.internal.read.record;

import dev.firn.external.internal.format.Compression;
import dev.firn.external.internal.format.FileFormat;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The characters of a text file. Unlike the JDK's reader, it can say where a byte is not in the encoding. */
public final class TextInput extends Reader {
    private static final int BUFFER = 1 << 15;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final BufferedInputStream file;
    private final String name;
    private final FileFormat.Text format;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER).limit(0);
    private final CharBuffer chars = CharBuffer.allocate(BUFFER).limit(0);
    private @Nullable InputStream content;
    private boolean ended;
    private long line = 1;
    private long column = 1;
    private long allowance = Long.MAX_VALUE;

    public TextInput(Path path, String name, FileFormat.Text format) throws IOException {
        CodingErrorAction onError =
                format.replaceInvalidCharacters() ? CodingErrorAction.REPLACE : CodingErrorAction.REPORT;
        this.decoder = Charset.forName(format.encoding())
                .newDecoder()
                .onMalformedInput(onError)
                .onUnmappableCharacter(onError);
        this.name = name;
        this.format = format;
        this.file = new BufferedInputStream(Files.newInputStream(path), BUFFER);
    }

    @Override
    public int read(char[] into, int offset, int count) throws IOException {
        if (isExhausted()) {
            return -1;
        }
        int taken = Math.min(count, chars.remaining());
        allowance -= taken;
        if (allowance < 0) {
            throw MalformedFileException.tooLong(
                    new Records.Spot(line, column), "Set STRIP_OUTER_ELEMENT = TRUE, or split the file.");
        }
        chars.get(into, offset, taken);
        return taken;
    }

    /** Starts a record, which resets the count of characters against the limit on a record's length. */
    public void startRecord() {
        allowance = Records.MAX_LENGTH;
    }

    private boolean isExhausted() throws IOException {
        while (!chars.hasRemaining()) {
            boolean first = line == 1 && column == 1;
            if (!decode()) {
                return true;
            }
            if (first && format.skipByteOrderMark() && chars.get(0) == BYTE_ORDER_MARK) {
                chars.position(1);
            }
        }
        return false;
    }

    /** Decodes at least one character, unless the file has ended. What precedes a bad byte is handed over first. */
    private boolean decode() throws IOException {
        chars.clear();
        CoderResult result = decoder.decode(bytes, chars, ended);
        while (chars.position() == 0 && result.isUnderflow() && !ended) {
            fill();
            result = decoder.decode(bytes, chars, ended);
        }
        chars.flip();
        if (!chars.hasRemaining() && result.isError()) {
            bytes.position(bytes.position() + result.length());
            throw MalformedFileException.ofRecord(
                    "the bytes there are not valid " + format.encoding(),
                    new Records.Spot(line, column++),
                    "Check ENCODING and COMPRESSION, or set REPLACE_INVALID_CHARACTERS = TRUE.");
        }
        for (int i = 0; i < chars.limit(); i++) {
            if (chars.get(i) == '\n') {
                line++;
                column = 0;
            }
            column++;
        }
        return chars.hasRemaining();
    }

    private void fill() throws IOException {
        try {
            if (content == null) {
                content = format.compression().open(file, name);
            }
            bytes.compact();
            int count = content.read(bytes.array(), bytes.position(), bytes.remaining());
            ended = count < 0;
            bytes.position(bytes.position() + Math.max(count, 0)).flip();
        } catch (IOException e) {
            if (format.compression() == Compression.NONE || file.equals(content)) {
                throw e;
            }
            throw MalformedFileException.ofFile(
                    "it cannot be decompressed",
                    new Records.Spot(line, column),
                    "Check COMPRESSION, and that the file is complete.");
        }
    }

    @Override
    public void close() throws IOException {
        (content == null ? file : content).close();
    }
}
