package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Reads a local file's content and change time. A listing gives only a size and a modification time, which any program can set. */
public final class LocalContent {
    private LocalContent() {}

    public static boolean isLocal(StoredFile file) {
        return file.location().startsWith("file:");
    }

    /** Returns when a file last changed, by a time that no program can set, where the file system has one. */
    public static Instant changed(StoredFile file) {
        try {
            Path path = Urls.path(file.location());
            return path.getFileSystem().supportedFileAttributeViews().contains("unix")
                    ? ((FileTime) Files.getAttribute(path, "unix:ctime")).toInstant()
                    : file.modified();
        } catch (NoSuchFileException e) {
            return file.modified();
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** Returns a checksum of a file's first bytes. Two cyclic codes give 64 bits, at the speed of the disk. */
    static String checksum(StoredFile file, long length) {
        CheckedOutputStream first = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
        CheckedOutputStream second = new CheckedOutputStream(first, new CRC32C());
        return copy(file, length, second) + ":" + first.getChecksum().getValue() + ":"
                + second.getChecksum().getValue();
    }

    /** Copies a file's first bytes, and returns how many there were. */
    static long copy(StoredFile file, long length, OutputStream out) {
        try (InputStream in = Files.newInputStream(Urls.path(file.location()))) {
            byte[] buffer = new byte[(int) Math.min(length, 1 << 18)];
            long copied = 0;
            for (int count = 1; count > 0; copied += count) {
                count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, length - copied));
                out.write(buffer, 0, count);
            }
            return copied;
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** Tells whether a file's first bytes end in a line feed. */
    static boolean endsLine(StoredFile file, long length) {
        return tail(file, length, 1).equals("\n");
    }

    /** Returns the last few of a file's first bytes, a character each. */
    static String tail(StoredFile file, long length, int few) {
        try (RandomAccessFile in =
                new RandomAccessFile(Urls.path(file.location()).toFile(), "r")) {
            byte[] bytes = new byte[(int) Math.min(length, few)];
            in.seek(length - bytes.length);
            return new String(bytes, 0, Math.max(in.read(bytes), 0), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static FirnException unreadable(StoredFile file, IOException cause) {
        return (cause instanceof NoSuchFileException ? ErrorCode.INVALID_STATE : ErrorCode.STORAGE_FAILURE)
                .error("Cannot read file " + file.location())
                .withRemedy("Check that it is still there, and that this process may read it.")
                .causedBy(cause);
    }
}
