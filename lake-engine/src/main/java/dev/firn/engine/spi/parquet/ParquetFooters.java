package dev.firn.engine.spi.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Reads and changes the footers of local Parquet files, to choose how a warehouse sees their columns. */
public final class ParquetFooters {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length;

    private ParquetFooters() {}

    /** Returns the elements of a file's schema, depth first. */
    public static List<SchemaElement> schema(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            return read(file, true).getSchema();
        }
    }

    /** Makes a copy of a file with another footer. */
    public static void copy(Path file, Path copy, Consumer<FileMetaData> change) throws IOException {
        // As a stream, so that the copy of a read-only file can be changed.
        try (InputStream bytes = Files.newInputStream(file)) {
            Files.copy(bytes, copy);
        }
        rewrite(copy, change);
    }

    /** Changes the footer of a file in place. */
    public static void rewrite(Path path, Consumer<FileMetaData> change) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            FileMetaData footer = read(file, false);
            change.accept(footer);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Util.writeFileMetaData(footer, bytes);
            file.seek(start(file));
            file.write(bytes.toByteArray());
            file.writeInt(Integer.reverseBytes(bytes.size()));
            file.write(MAGIC);
            file.setLength(file.getFilePointer());
        }
    }

    private static FileMetaData read(RandomAccessFile file, boolean skipRowGroups) throws IOException {
        file.seek(start(file));
        return Util.readFileMetaData(
                new BufferedInputStream(Channels.newInputStream(file.getChannel())), skipRowGroups);
    }

    private static long start(RandomAccessFile file) throws IOException {
        file.seek(file.length() - TAIL_BYTES);
        return file.length() - TAIL_BYTES - Integer.reverseBytes(file.readInt());
    }
}
