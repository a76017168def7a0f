package dev.firn.catalog.internal.manifest;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestListFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * The files of one table, of which a manifest list or a manifest opens only if it is whole and is the one that the
 * metadata names. A snapshot keeps the list that it read first, so all reading of either must go through here.
 */
public final class CheckedFileIO implements FileIO {
    private static final long serialVersionUID = 1;

    private final FileIO io;
    private final transient Supplier<TableMetadata> table;
    private final transient WrittenFiles written = new WrittenFiles();

    CheckedFileIO(FileIO io, Supplier<TableMetadata> table) {
        this.io = io instanceof CheckedFileIO checked ? checked.io : io;
        this.table = table;
    }

    /** Returns what reads the snapshots of some metadata. */
    public static FileIO of(FileIO io, TableMetadata metadata) {
        return new CheckedFileIO(io, () -> metadata);
    }

    @Override
    public InputFile newInputFile(ManifestFile manifest) {
        return own(manifest.path())
                .orElseGet(() -> CheckedBytes.read(io.newInputFile(manifest), bytes -> {
                    ManifestCheck.require(manifest, bytes);
                    return new InMemoryInputFile(manifest.path(), bytes);
                }));
    }

    @Override
    public InputFile newInputFile(ManifestListFile list) {
        return own(list.location())
                .orElseGet(() -> CheckedBytes.read(io.newInputFile(list), bytes -> {
                    ManifestListCheck.require(table.get(), list.location(), bytes);
                    return new InMemoryInputFile(list.location(), bytes);
                }));
    }

    /** Returns a file that was written through this object, if its bytes are still in memory. */
    Optional<InputFile> own(String location) {
        return written.bytes(location).map(bytes -> new InMemoryInputFile(location, bytes));
    }

    @Override
    public InputFile newInputFile(String location) {
        return io.newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return io.newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return written.keeping(io.newOutputFile(location));
    }

    @Override
    public void deleteFile(String location) {
        io.deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
        return io.properties();
    }
}
