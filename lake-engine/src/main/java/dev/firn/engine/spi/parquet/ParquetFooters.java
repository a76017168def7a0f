package dev.firn.engine.spi.parquet;

import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.ParquetTrailer;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Reads, writes and changes the footers of local Parquet files. Parquet's own file reader and writer would bring in
 * Hadoop. A file that does not end in a footer gives a {@link DamagedFileException}.
 */
public final class ParquetFooters {
    private static final String NO_FOOTER = "it does not end in a Parquet footer";

    private ParquetFooters() {}

    /** Returns a file's whole footer. */
    public static FileMetaData read(Path path) throws IOException {
        return read(path, false);
    }

    /** Returns the elements of a file's schema, depth first. */
    public static List<SchemaElement> schema(Path path) throws IOException {
        return read(path, true).getSchema();
    }

    /** Counts a file's rows by its row groups, as readers do. Some writers leave the footer's own count at 0. */
    public static long rowCount(FileMetaData footer) {
        return footer.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
    }

    /** Returns the bytes with which a file ends: this footer, then the trailer. */
    public static byte[] tail(FileMetaData footer) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, bytes);
        bytes.write(ParquetTrailer.after(bytes.size()));
        return bytes.toByteArray();
    }

    /** Makes a copy of a file with another footer. */
    public static void copy(Path file, Path copy, Consumer<FileMetaData> change) throws IOException {
        // As a stream, so that the copy of a read-only file can be changed.
        try (InputStream bytes = Files.newInputStream(file)) {
            Files.copy(bytes, copy);
        }
        rewrite(copy, change);
    }

    /** Changes the footer of a file in place, and returns the new one. */
    public static FileMetaData rewrite(Path path, Consumer<FileMetaData> change) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            long start = footerStart(file);
            FileMetaData footer = parse(file, start, false);
            change.accept(footer);
            file.seek(start);
            file.write(tail(footer));
            file.setLength(file.getFilePointer());
            return footer;
        }
    }

    private static FileMetaData read(Path path, boolean skipRowGroups) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            return parse(file, footerStart(file), skipRowGroups);
        }
    }

    private static long footerStart(RandomAccessFile file) throws IOException {
        return file.length() - ParquetTrailer.tailBytes(file).orElseThrow(() -> new DamagedFileException(NO_FOOTER));
    }

    /** The footer is streamed, since a damaged trailer may claim any length. A channel would be closed by an interrupt. */
    private static FileMetaData parse(RandomAccessFile file, long start, boolean skipRowGroups) throws IOException {
        file.seek(start);
        try {
            return Util.readFileMetaData(new BufferedInputStream(new FileInputStream(file.getFD())), skipRowGroups);
        } catch (IOException | RuntimeException e) {
            throw new DamagedFileException(NO_FOOTER, e);
        }
    }
}
