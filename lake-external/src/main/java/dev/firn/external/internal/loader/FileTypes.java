package dev.firn.external.internal.loader;

import dev.firn.external.FileFormatSpec;
import dev.firn.external.internal.format.Compression;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the format of a local file: by its signature, or else by its name, or else by how its text starts. */
final class FileTypes {
    private static final int START = 512;
    private static final Pattern NAMED = Pattern.compile("(?is).*\\.(csv|tsv|jsonl?|ndjson|xml)(\\.\\w+)?");

    private FileTypes() {}

    static FileFormatSpec.Type of(Path file) {
        String start = start(file);
        if (start.startsWith("Obj\1")) {
            return FileFormatSpec.Type.AVRO;
        } else if (start.matches("(?s)(PAR1|ORC).*[\\x00-\\x08\\x0E-\\x1F].*")) {
            return start.startsWith("P") ? FileFormatSpec.Type.PARQUET : FileFormatSpec.Type.ORC;
        }
        Matcher named = NAMED.matcher(file.toString());
        String hint = named.matches() ? named.group(1).toLowerCase(Locale.ROOT) : "";
        // Byte order marks, and the zeros of UTF-16, stand before and between the letters.
        String text = start.replaceAll("[\\x00-\\x20\\x80-\\xFF]", "");
        if (hint.contains("json") || (hint.isEmpty() && text.matches("(?s)(\\{|\\[[\\[{\\]]).*"))) {
            return FileFormatSpec.Type.JSON;
        }
        return hint.equals("xml") || (hint.isEmpty() && text.startsWith("<"))
                ? FileFormatSpec.Type.XML
                : FileFormatSpec.Type.CSV;
    }

    /** A file that cannot be read here fails with a better message when it is loaded. */
    private static String start(Path file) {
        try (BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file));
                InputStream in = Compression.AUTO.open(raw, file.toString())) {
            return new String(in.readNBytes(START), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
