package dev.firn.catalog.internal.manifest;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.iceberg.FileNames;
import java.util.function.Consumer;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Lets Iceberg's operations run, and keeps the metadata that they make in memory. It never reports a failed commit, so
 * Iceberg never retries: only a transaction does that.
 */
public final class BufferingOperations implements TableOperations {
    private final CheckedFileIO io;
    private final boolean writable;
    private TableMetadata current;
    private Consumer<TableMetadata> listener = metadata -> {};

    public BufferingOperations(TableMetadata start, FileIO io, boolean writable) {
        this.writable = writable;
        this.current = start;
        this.io = new CheckedFileIO(io, this::current);
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
        if (!writable) {
            throw ErrorCode.UNSUPPORTED
                    .error("This Iceberg table is for reading only")
                    .withRemedy("Write through SQL or the table's own methods.");
        }
        current = metadata;
        listener.accept(metadata);
    }

    /** Tells a listener of new metadata at once, before the operation reads its own files back. */
    public BufferingOperations telling(Consumer<TableMetadata> other) {
        listener = other;
        return this;
    }

    @Override
    public CheckedFileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return current.location() + "/metadata/" + FileNames.marked(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(current.location(), current.properties());
    }
}
