package dev.firn.engine.internal.trino;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.iceberg.ScratchName;
import dev.firn.engine.internal.remote.ScratchTable;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.TableMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The scratch tables of one statement: their metadata on the volume, and their names in Trino's catalog. A name is only
 * ever unregistered, never dropped, so no catalog deletes a file.
 */
final class ScratchTables implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScratchTables.class);

    // Trino's StandardErrorCode.
    private static final int SCHEMA_NOT_FOUND = 45;
    private static final int TABLE_NOT_FOUND = 46;

    private final TrinoWarehouse warehouse;
    private final Volume volume;
    private final TrinoLink link;
    private final String queryId;
    private final String run;
    private final List<ScratchName> offered = new ArrayList<>();
    private int count;

    ScratchTables(TrinoWarehouse warehouse, TrinoLink link, String queryId, String run) {
        this.warehouse = warehouse;
        this.volume = warehouse.volume();
        this.link = link;
        this.queryId = queryId;
        this.run = run;
    }

    ScratchName newName() {
        return new ScratchName(warehouse.volumeId(), run, count++);
    }

    /** Makes a table, and returns its name as SQL. */
    String create(ScratchName name, ScratchTable table) {
        String file = ScratchName.metadataFile(0);
        table.write(volume.io(), name.location(volume), file);
        String register = call(warehouse, "register_table", name, name.location(volume), file);
        offered.add(name);
        try {
            register(register);
        } catch (SQLException e) {
            FirnException error = link.explain(e);
            if (offered.size() == 1) {
                // A warehouse that is set up wrongly would otherwise leave a table behind at each attempt.
                offered.clear();
            }
            throw TrinoLink.wasAnswered(e) && error.code() == ErrorCode.WAREHOUSE_FAILURE ? unusable(e) : error;
        }
        return warehouse.inCatalog(ScratchName.NAMESPACE + "." + name.table());
    }

    private void register(String call) throws SQLException {
        try {
            link.execute(call);
        } catch (SQLException e) {
            if (e.getErrorCode() != SCHEMA_NOT_FOUND) {
                throw e;
            }
            link.execute("CREATE SCHEMA IF NOT EXISTS " + warehouse.inCatalog(ScratchName.NAMESPACE));
            link.execute(call);
        }
    }

    private FirnException unusable(SQLException cause) {
        return ErrorCode.WAREHOUSE_FAILURE
                .error("Warehouse " + warehouse.name() + " cannot register a scratch table in Trino's catalog "
                        + warehouse.cluster().catalog())
                .on(warehouse.name())
                .withRemedy(
                        "It must be an Iceberg catalog that has iceberg.register-table-procedure.enabled=true, and reaches "
                                + volume.root() + ".")
                .causedBy(cause);
    }

    private static String call(TrinoWarehouse warehouse, String procedure, ScratchName name, String... more) {
        return Stream.concat(Stream.of(ScratchName.NAMESPACE, name.table()), Stream.of(more))
                .map(TrinoTemplates::text)
                .collect(Collectors.joining(", ", "CALL " + warehouse.inCatalog("system." + procedure) + "(", ")"));
    }

    /** Returns the files of a table into which Trino says that it has written so many rows. */
    List<DataFile> files(ScratchName name, long rows) {
        List<DataFile> files = new ArrayList<>();
        Optional<TableMetadata> table = rows == 0 ? Optional.empty() : name.current(volume);
        for (ManifestFile manifest : table.map(TableMetadata::currentSnapshot)
                .map(snapshot -> snapshot.dataManifests(volume.io()))
                .orElse(List.of())) {
            try (ManifestReader<DataFile> reader = ManifestFiles.read(
                    manifest, volume.io(), table.orElseThrow().specsById())) {
                reader.forEach(files::add);
            } catch (IOException e) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("The manifest " + manifest.path() + " cannot be read")
                        .causedBy(e);
            }
        }
        long found = files.stream().mapToLong(DataFile::recordCount).sum();
        if (found != rows) {
            throw ErrorCode.WAREHOUSE_FAILURE
                    .error("Warehouse " + warehouse.name() + " wrote " + rows + " rows, but " + name.location(volume)
                            + " holds " + found)
                    .on(warehouse.name())
                    .withRemedy("Its catalog must keep a table's metadata in the table's own folder.");
        }
        return files;
    }

    /** Unregisters scratch tables from Trino's catalog, if they are in it. */
    static void unregister(TrinoWarehouse warehouse, String label, Collection<ScratchName> names) {
        try (TrinoLink link = new TrinoLink(warehouse, label, new Cancellation())) {
            for (ScratchName name : names) {
                try {
                    link.execute(call(warehouse, "unregister_table", name));
                } catch (SQLException e) {
                    if (e.getErrorCode() != TABLE_NOT_FOUND && e.getErrorCode() != SCHEMA_NOT_FOUND) {
                        throw link.explain(e);
                    }
                }
            }
        }
    }

    /**
     * Deletes the files in the folders of scratch tables. The data files that they only list, or that a table has
     * adopted, are elsewhere.
     */
    static void delete(Volume volume, Map<ScratchName, List<StoredFile>> tables) {
        tables.forEach((name, files) -> DeletionGuard.delete(
                volume,
                files.stream().map(StoredFile::location).toList(),
                DeletionProof.within(name.location(volume))));
        tables.keySet().stream().map(name -> name.runFolder(volume)).distinct().forEach(volume::prune);
    }

    /**
     * Never fails, because the statement may have committed. If a table cannot be unregistered, its files stay too, so
     * that upkeep finds it.
     */
    @Override
    public void close() {
        try {
            if (count > 0) {
                unregister(warehouse, queryId, offered);
                delete(volume, ScratchName.find(warehouse.volumeId(), volume, run + "/"));
            }
        } catch (RuntimeException e) {
            LOG.warn("Scratch tables of warehouse {} are left for upkeep: {}", warehouse.name(), e.getMessage());
        }
    }
}
