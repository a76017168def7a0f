package dev.firn.external.internal.format;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** What a text file is wrapped in. */
public enum Compression {
    /** Whatever the first bytes show. Brotli and raw deflate have no signature, and go by the file's extension. */
    AUTO,
    GZIP,
    BZ2,
    BROTLI,
    ZSTD,
    DEFLATE,
    RAW_DEFLATE,
    NONE;

    private static final int SIGNATURE_BYTES = 10;

    /** Returns the content of a file with this name. */
    public InputStream open(BufferedInputStream file, String name) throws IOException {
        return switch (this) {
            case AUTO -> detect(file, name).open(file, name);
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(file)
                        .setDecompressConcatenated(true)
                        .get();
            case BZ2 -> new BZip2CompressorInputStream(file, true);
            case BROTLI -> new BrotliCompressorInputStream(file);
            case ZSTD -> new ZstdInputStream(file);
            case DEFLATE, RAW_DEFLATE -> {
                DeflateParameters parameters = new DeflateParameters();
                parameters.setWithZlibHeader(this == DEFLATE);
                yield new DeflateCompressorInputStream(file, parameters);
            }
            case NONE -> file;
        };
    }

    private static Compression detect(BufferedInputStream file, String name) throws IOException {
        file.mark(SIGNATURE_BYTES);
        String start = HexFormat.of().formatHex(file.readNBytes(SIGNATURE_BYTES));
        file.reset();
        if (start.startsWith("1f8b")) {
            return GZIP;
        } else if (start.matches("425a683.(314159265359|177245385090)")) {
            return BZ2;
        } else if (start.matches("(28b52ffd|5.2a4d18).*")) {
            return ZSTD;
        } else if (start.matches("78(01|9c).*") || (start.startsWith("78") && name.endsWith(".deflate"))) {
            // Its other two signatures are also the start of valid text.
            return DEFLATE;
        } else if (name.endsWith(".raw_deflate")) {
            return RAW_DEFLATE;
        }
        return name.endsWith(".br") ? BROTLI : NONE;
    }
}
