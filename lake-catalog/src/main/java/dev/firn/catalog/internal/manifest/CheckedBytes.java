package dev.firn.catalog.internal.manifest;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.file.CachedInput;
import dev.firn.volume.spi.file.DamagedFileException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;
import org.apache.iceberg.io.InputFile;

/** Reads a metadata file whole, so that the bytes which pass a check are the bytes that are used. */
public final class CheckedBytes {
    /** Returns what some bytes hold, or throws if they are not the expected ones. */
    public interface Check<T> {
        T apply(byte[] bytes) throws IOException;
    }

    private CheckedBytes() {}

    /** A copy that fails is dropped from the cache, as the file itself may be whole, or be restored later. */
    public static <T> T read(InputFile file, Check<T> check) {
        for (boolean last = false; ; last = true) {
            try {
                return apply(check, bytes(file));
            } catch (DamagedFileException e) {
                if (file instanceof CachedInput cached) {
                    cached.evict();
                }
                if (last) {
                    throw e.at(file.location()).causedBy(e);
                }
            }
        }
    }

    public static int checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }

    private static <T> T apply(Check<T> check, byte[] bytes) throws DamagedFileException {
        try {
            return check.apply(bytes);
        } catch (DamagedFileException | FirnException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // Parsers throw all kinds of exception at bytes that make no sense.
            throw new DamagedFileException("it is cut short, or is not in its format", e);
        }
    }

    private static byte[] bytes(InputFile file) {
        try (InputStream in = file.newStream()) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot read " + file.location())
                    .on(file.location())
                    .causedBy(e);
        }
    }
}
