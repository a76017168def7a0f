package dev.firn.external.internal.format;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import dev.firn.api.ErrorCode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;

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

    /** Returns a stream that compresses into another; AUTO is gzip. */
    public OutputStream create(OutputStream file) throws IOException {
        return switch (this) {
            case AUTO, GZIP -> new GzipCompressorOutputStream(file);
            case BZ2 -> new BZip2CompressorOutputStream(file);
            case BROTLI ->
                throw ErrorCode.UNSUPPORTED
                        .error("Writing with COMPRESSION = BROTLI is not supported")
                        .withRemedy("Use GZIP or ZSTD.");
            case ZSTD -> new ZstdOutputStream(file);
            case DEFLATE, RAW_DEFLATE -> {
                DeflateParameters parameters = new DeflateParameters();
                parameters.setWithZlibHeader(this == DEFLATE);
                yield new DeflateCompressorOutputStream(file, parameters);
            }
            case NONE -> file;
        };
    }

    /** Returns what the name of a file that {@link #create} wrote ends in. */
    public String extension() {
        return switch (this) {
            case AUTO, GZIP -> ".gz";
            case BZ2 -> ".bz2";
            case BROTLI -> ".br";
            case ZSTD -> ".zst";
            case DEFLATE -> ".deflate";
            case RAW_DEFLATE -> ".raw_deflate";
            case NONE -> "";
        };
    }

    /** Returns the compression that a file has, and leaves the stream where it was. */
    public static Compression detect(BufferedInputStream file, String name) throws IOException {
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
