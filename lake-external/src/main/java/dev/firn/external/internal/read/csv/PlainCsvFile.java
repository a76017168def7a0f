package dev.firn.external.internal.read.csv;

import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.format.Compression;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.LocalCopy;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.IOUtils;

/**
 * A delimited file that is <i>plain</i>: a check of all its bytes has shown that DuckDB will read it exactly as {@link
 * CsvRecords} would.
 *
 * @param path its text, decompressed if need be
 * @param kinds for each column, what {@link PlainCsvLines} found all its values to be
 */
public record PlainCsvFile(Path path, long records, List<Integer> kinds) {
    static final int MAX_WIDTH = 2000;
    private static final int MAX_LINE = 1 << 18;
    private static final int CHUNK = 1 << 21;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** Tells whether files of a format can be plain at all. */
    public static boolean admits(FileFormat.Csv format) {
        FileFormat.Punctuation marks = format.punctuation();
        return format.detection().isEmpty()
                && format.text().encoding().equals("UTF-8")
                && format.text().skipByteOrderMark()
                && format.emptyFieldAsNull()
                && !format.values().trimSpace()
                && marks.endsAtNewline()
                && marks.fieldDelimiter().matches("[,;|\t^~\1]")
                && marks.escape().isEmpty()
                && marks.escapeUnenclosed().matches("\\\\?")
                && format.values().nullIf().stream().allMatch(text -> text.matches("\\\\N|[\\w/#-]*"));
    }

    public static int skippedLines(FileFormat.Csv format) {
        return format.parseHeader() ? 1 : format.skipHeader();
    }

    /**
     * Checks a whole file, and returns it if it is plain. Any error in the file is left for {@link CsvRecords} to
     * report.
     */
    public static Optional<PlainCsvFile> of(LocalCopy file, FileFormat.Csv format, Workspace workspace) {
        try {
            Optional<Path> text = decompressed(file, format.text().compression(), workspace);
            if (text.isEmpty()) {
                return Optional.empty();
            }
            try (FileChannel channel = FileChannel.open(text.get())) {
                return scan(text.get(), channel, format, workspace.cancellation());
            }
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
    }

    /**
     * Decompresses a file. It gives up at a line that is too long, so that a small file cannot fill the disk with one
     * line.
     */
    private static Optional<Path> decompressed(LocalCopy file, Compression declared, Workspace workspace)
            throws IOException {
        try (BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file.path()), 1 << 16)) {
            Compression compression = declared == Compression.AUTO ? Compression.detect(raw, file.name()) : declared;
            if (compression == Compression.NONE) {
                return Optional.of(file.path());
            }
            Path copy = workspace.scratchFolder().resolve("text");
            try (InputStream in = compression.open(raw, file.name());
                    OutputStream out = Files.newOutputStream(copy)) {
                byte[] block = new byte[MAX_LINE];
                for (int count = IOUtils.read(in, block); count > 0; count = IOUtils.read(in, block)) {
                    workspace.cancellation().check();
                    if (count == MAX_LINE && nextLine(block, 0, count) < 0) {
                        return Optional.empty();
                    }
                    out.write(block, 0, count);
                }
            }
            return Optional.of(copy);
        }
    }

    private static Optional<PlainCsvFile> scan(
            Path path, FileChannel channel, FileFormat.Csv format, Cancellation cancellation) throws IOException {
        byte[] head = new byte[MAX_LINE];
        int length = read(channel, 0, head, MAX_LINE);
        int start = Arrays.equals(head, 0, BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)
                ? BYTE_ORDER_MARK.length
                : 0;
        int second = nextLine(head, start, length);
        boolean crlf = second > 1 && head[second - 2] == '\r';
        for (int line = 0; line < skippedLines(format); line++) {
            int next = nextLine(head, start, length);
            if (next < 0 || !new PlainCsvLines(format, crlf).scan(head, start, next)) {
                return Optional.empty();
            }
            start = next;
        }
        long first = start;
        long size = channel.size();
        AtomicBoolean plain = new AtomicBoolean(size > first);
        List<PlainCsvLines> parts = LongStream.range(0, (size - first + CHUNK - 1) / CHUNK)
                .parallel()
                .mapToObj(chunk -> {
                    cancellation.check();
                    PlainCsvLines lines = new PlainCsvLines(format, crlf);
                    if (plain.get() && !scan(channel, first + chunk * CHUNK, chunk == 0, crlf, lines)) {
                        plain.set(false);
                    }
                    return lines;
                })
                .filter(lines -> lines.count() > 0)
                .toList();
        if (!plain.get()
                || parts.stream().map(lines -> lines.kinds().length).distinct().count() != 1) {
            return Optional.empty();
        }
        List<Integer> kinds = IntStream.range(0, parts.get(0).kinds().length)
                .mapToObj(column ->
                        parts.stream().mapToInt(lines -> lines.kinds()[column]).reduce(-1, (one, other) -> one & other))
                .toList();
        return Optional.of(new PlainCsvFile(
                path, parts.stream().mapToLong(PlainCsvLines::count).sum(), kinds));
    }

    /** Scans the lines that start after the byte at an offset, up to the same byte of the next chunk. */
    private static boolean scan(FileChannel channel, long offset, boolean isFirst, boolean crlf, PlainCsvLines lines) {
        byte[] text = new byte[CHUNK + MAX_LINE + 2];
        int length;
        try {
            length = read(channel, offset, text, CHUNK + MAX_LINE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (length > 0 && length < CHUNK + MAX_LINE && text[length - 1] != '\n') {
            text[length] = '\r';
            length += crlf ? 2 : 1;
            text[length - 1] = '\n';
        }
        int from = isFirst ? 0 : nextLine(text, 0, length);
        int to = length <= CHUNK ? length : nextLine(text, CHUNK, length);
        return from >= 0 && to >= 0 && hasShortLines(text, from, to) && lines.scan(text, from, to);
    }

    /** Tells whether the lines are short enough for DuckDB, whose own limit is several times the one checked here. */
    private static boolean hasShortLines(byte[] text, int from, int to) {
        return IntStream.iterate(from, at -> at + MAX_LINE < to, at -> at + MAX_LINE)
                .allMatch(at -> nextLine(text, at, at + MAX_LINE) >= 0);
    }

    private static int read(FileChannel channel, long offset, byte[] into, int most) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into, 0, most);
        for (int count = 0; count >= 0 && buffer.hasRemaining(); ) {
            count = channel.read(buffer, offset + buffer.position());
        }
        return buffer.position();
    }

    /** Returns the place after the next line feed, or -1. */
    private static int nextLine(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] == '\n') {
                return at + 1;
            }
        }
        return -1;
    }
}
