package dev.firn.external.internal.read.detect;

import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.MalformedFileException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out the character set of a file: by its byte order mark, or else as UTF-8 if it can be, or else as
 * Windows-1252.
 */
final class EncodingDetector {
    static final String WESTERN = "windows-1252";
    /**
     * The most bytes outside ASCII that may follow each other in Windows-1252 text. Longer runs suggest another script.
     */
    private static final int LONGEST_WESTERN_RUN = 3;

    private EncodingDetector() {}

    static String detect(LocalCopy file, FileFormat.Text format, Cancellation cancellation) throws IOException {
        try (BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file.path()))) {
            try (BufferedInputStream in =
                    new BufferedInputStream(format.compression().open(raw, file.name()))) {
                in.mark(8);
                String start = HexFormat.of().formatHex(in.readNBytes(4));
                in.reset();
                if (start.equals("504b0304") || start.equals("d0cf11e0")) {
                    throw MalformedFileException.ofFile(
                            "it is a spreadsheet or a ZIP archive, not text", "Save it as CSV, or unpack it.");
                }
                Optional<String> marked = marked(start);
                return marked.isPresent()
                        ? marked.get()
                        : format.replaceInvalidCharacters() ? "UTF-8" : unmarked(in, cancellation);
            } catch (MalformedFileException e) {
                throw e;
            } catch (IOException e) {
                // Reading the records says where it breaks off.
                return "UTF-8";
            }
        }
    }

    private static Optional<String> marked(String start) {
        return Stream.of(
                        "efbbbf.*=UTF-8",
                        "fffe0000|..000000=UTF-32LE",
                        "0000feff|000000..=UTF-32BE",
                        "fffe.*|..00..00=UTF-16LE",
                        "feff.*|00..00..=UTF-16BE")
                .map(rule -> rule.split("=", 2))
                .filter(rule -> start.matches(rule[0]))
                .map(rule -> rule[1])
                .findFirst();
    }

    private static String unmarked(InputStream in, Cancellation cancellation) throws IOException {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
        CharBuffer chars = CharBuffer.allocate(1 << 16);
        long invalid = 0;
        long wide = 0;
        int longestRun = 0;
        int run = 0;
        for (int count = 0; count >= 0; bytes.compact()) {
            cancellation.check();
            count = in.read(bytes.array(), bytes.position(), bytes.remaining());
            for (int i = 0; i < count; i++) {
                run = bytes.get(bytes.position() + i) < 0 ? run + 1 : 0;
                longestRun = Math.max(longestRun, run);
            }
            bytes.position(bytes.position() + Math.max(count, 0)).flip();
            CoderResult result;
            do {
                int before = bytes.position();
                result = decoder.decode(bytes, chars.clear(), count < 0);
                wide += bytes.position() - before - chars.position();
                if (result.isError()) {
                    invalid++;
                    bytes.position(bytes.position() + result.length());
                }
            } while (!result.isUnderflow());
        }
        // A file of any other kind is read as UTF-8, which says where that fails and to set ENCODING.
        return invalid > 0 && wide == 0 && longestRun <= LONGEST_WESTERN_RUN ? WESTERN : "UTF-8";
    }
}
