package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.internal.manifest.BufferingOperations;
import dev.firn.catalog.internal.manifest.CheckedFileIO;
import dev.firn.catalog.internal.manifest.ManifestCache;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.volume.spi.Uploads;
import dev.firn.volume.spi.Volume;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/**
 * One state of a table: what was committed when it was loaded, with the changes that its transaction had staged
 * by then. It never changes, and can still be read after the transaction has ended.
 */
public final class IcebergTable {
    private final CatalogObject<?> owner;
    private final Home home;
    private final Base base;
    private final List<TableChange> changes;
    private final TableMetadata metadata;

    /** Where a table's files are. */
    public record Home(Name volumeName, Volume volume, ManifestCache manifests) {}

    /**
     * A committed state.
     *
     * @param version of the pointer; 0 for a table that has not been committed yet
     */
    public record Base(TablePointer pointer, long version, TableMetadata metadata) {
        boolean isSameAs(Base other) {
            return version == other.version && pointer.metadataLocation().equals(other.pointer.metadataLocation());
        }
    }

    public IcebergTable(CatalogObject<?> owner, Home home, Base base) {
        this(owner, home, base, List.of(), base.metadata());
    }

    private IcebergTable(
            CatalogObject<?> owner, Home home, Base base, List<TableChange> changes, TableMetadata metadata) {
        this.changes = changes;
        this.owner = owner;
        this.home = home;
        this.base = base;
        this.metadata = metadata;
    }

    /** Returns the object that owns this table. Its id is the table's identity. */
    public CatalogObject<?> owner() {
        return owner;
    }

    public Name name() {
        return owner.name();
    }

    /** Returns where the table comes from, if it is externally managed. */
    public Optional<TableOrigin> origin() {
        return base.pointer().origin();
    }

    public Volume volume() {
        return home.volume();
    }

    /** Returns what reads the table's manifests and their lists. */
    public FileIO io() {
        return CheckedFileIO.of(volume().io(), metadata);
    }

    public Name volumeName() {
        return home.volumeName();
    }

    /** Returns the table's folder, relative to its volume. */
    public String baseLocation() {
        return base.pointer().baseLocation();
    }

    /** Returns the last committed metadata file, by which other engines open the table. */
    public String metadataLocation() {
        return base.pointer().metadataLocation();
    }

    /** Returns the last committed state, as upkeep refers to it. */
    public OwnedFolders.Root root() {
        return new OwnedFolders.Root(base.pointer().volumeId(), metadataLocation());
    }

    public TableMetadata metadata() {
        return metadata;
    }

    /** Returns the metadata without the changes that the transaction has staged. */
    public TableMetadata committedMetadata() {
        return base.metadata();
    }

    public Optional<Snapshot> snapshot() {
        return Optional.ofNullable(metadata.currentSnapshot());
    }

    /** Returns the id of the current snapshot, or {@link Timelines#EMPTY}. */
    public long version() {
        return version(metadata);
    }

    public static long version(TableMetadata metadata) {
        return metadata.currentSnapshot() == null
                ? Timelines.EMPTY
                : metadata.currentSnapshot().snapshotId();
    }

    /** Tells whether a snapshot can be read, which {@link Timelines#EMPTY} always can. */
    public boolean has(long snapshotId) {
        return snapshotId == Timelines.EMPTY || metadata.snapshot(snapshotId) != null;
    }

    /** Returns the SQL column for each top-level field of the current schema, in the same order. */
    public List<TableColumn> columns() {
        return metadata.schema().columns().stream()
                .map(field -> SchemaMapping.toSql(field, metadata.properties()))
                .toList();
    }

    /** Returns the ordinals of the primary key's columns; none if there is no key. */
    public List<Integer> primaryKey() {
        Schema schema = metadata.schema();
        return IntStream.range(0, schema.columns().size())
                .filter(i -> schema.identifierFieldIds()
                        .contains(schema.columns().get(i).fieldId()))
                .boxed()
                .toList();
    }

    /** Returns the live files of some of the table's manifests, from memory where it can; or nothing if they are many. */
    public Optional<List<ContentFile<?>>> filesIfFew(List<ManifestFile> manifests) {
        return home.manifests().files(manifests, metadata, io());
    }

    /** Returns this state as Iceberg's API reads it. It refuses to commit. */
    public Table iceberg() {
        return over(new BufferingOperations(metadata, volume().io(), false));
    }

    /** As {@link #iceberg}, with an earlier snapshot as the current one, and still today's schema. */
    public Table icebergAt(long snapshotId) {
        return over(new BufferingOperations(at(metadataAt(snapshotId), snapshotId), volume().io(), false));
    }

    static TableMetadata at(TableMetadata metadata, long snapshotId) {
        TableMetadata.Builder builder = TableMetadata.buildFrom(metadata);
        return (snapshotId == Timelines.EMPTY
                        ? builder.removeRef(SnapshotRef.MAIN_BRANCH)
                        : builder.setBranchSnapshot(snapshotId, SnapshotRef.MAIN_BRANCH))
                .build();
    }

    /** Returns this table with other metadata, such as that of a past state. The result must only be read. */
    IcebergTable readAs(TableMetadata other) {
        return new IcebergTable(owner, home, base, changes, other);
    }

    /** Returns the metadata with today's schema, less the NOT NULL constraints that an earlier snapshot may break. */
    public TableMetadata metadataAt(long snapshotId) {
        return snapshotId == version() || snapshotId == Timelines.EMPTY
                ? metadata
                : LaterConstraints.lifted(metadata, metadata.snapshot(snapshotId));
    }

    /** Fails if a snapshot can only be read, and not built upon: Iceberg cannot copy partition values of a dropped field. */
    public void requireRestorable(long snapshotId) {
        boolean lost = snapshotId != Timelines.EMPTY
                && metadata.snapshot(snapshotId).dataManifests(io()).stream()
                        .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                        .flatMap(manifest -> metadata.spec(manifest.partitionSpecId()).fields().stream())
                        .anyMatch(field -> metadata.schema().findField(field.sourceId()) == null);
        if (lost) {
            throw ErrorCode.UNSUPPORTED
                    .error("Restoring files of " + name()
                            + " that are partitioned by a column that was dropped or retyped since is not supported")
                    .on(name())
                    .withRemedy("Copy the rows with a query that has AT or BEFORE.");
        }
    }

    public Base base() {
        return base;
    }

    /** Returns the staged changes that lead from the base to this state. */
    public List<TableChange> changes() {
        return changes;
    }

    /** Returns this table with a change applied, in memory but for the manifests that Iceberg writes. */
    public IcebergTable after(TableChange change) {
        try (Uploads uploads = volume().uploads()) {
            return after(change, uploads, made -> {});
        }
    }

    /** Applies a change whose files are still being uploaded. All the uploads have finished when it returns. */
    IcebergTable after(TableChange change, Uploads uploads, Consumer<TableMetadata> listener) {
        BufferingOperations operations = new BufferingOperations(metadata, uploads.io(), true).telling(listener);
        change.applyTo(over(operations));
        home.manifests().prime(operations.current(), operations.io());
        uploads.finish();
        List<TableChange> more = Lists.append(changes, change);
        return new IcebergTable(owner, home, base, more, operations.current());
    }

    private Table over(TableOperations operations) {
        return new BaseTable(operations, name().toString(), report -> {});
    }

    /** Returns the layout of a hidden table of this one's. If this one is externally managed, that is in the default volume. */
    public TableLayout partLayout(int formatVersion) {
        Name volume = origin().isPresent() ? Kinds.DEFAULT_VOLUME : volumeName();
        return new TableLayout(Optional.of(volume), Optional.empty(), formatVersion, List.of(), List.of(), Map.of());
    }
}
