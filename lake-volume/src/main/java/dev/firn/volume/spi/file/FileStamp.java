package dev.firn.volume.spi.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * A local file's identity, size and modification time. They change when the file is written or replaced, but not when
 * it is moved or linked.
 */
public record FileStamp(@Nullable Object fileKey, long size, FileTime modified) {
    public static FileStamp of(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return new FileStamp(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
    }

    /** Tells whether a file is there, and is as it was when this was taken. */
    public boolean matches(Path file) {
        try {
            return equals(of(file));
        } catch (IOException e) {
            return false;
        }
    }
}
