package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.manifest.BufferingOperations;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable.Base;
import dev.firn.catalog.spi.table.IcebergTable.Home;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Uploads;
import dev.firn.volume.spi.Volume;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/** The Iceberg tables as one transaction sees and changes them. An object of any kind may own one. */
public final class IcebergTables {
    private final Staging staging;
    private final UncheckedObjects objects;
    private final TableVolumes volumes;
    private final MetadataFiles files;
    private final UnmanagedTables unmanaged;
    private final Clock clock;
    private final TableCommit commit;

    private Map<String, IcebergTable> staged = new LinkedHashMap<>();
    private List<Read> reads = new ArrayList<>();
    private boolean rehearsal;

    private record Read(IcebergTable table, TableChange change) {}

    public IcebergTables(
            Staging staging,
            UncheckedObjects objects,
            OpenVolumes volumes,
            MetadataFiles files,
            UnmanagedTables unmanaged,
            Clock clock) {
        this.staging = staging;
        this.objects = objects;
        this.volumes = new TableVolumes(staging, objects, volumes, files);
        this.files = files;
        this.unmanaged = unmanaged;
        this.clock = clock;
        this.commit = new TableCommit(staging, files, clock);
    }

    public TableVolumes volumes() {
        return volumes;
    }

    public OwnedFolders folders() {
        return new OwnedFolders(staging, clock);
    }

    public ImportMarks imports() {
        return new ImportMarks(staging);
    }

    public Timelines timelines() {
        return new Timelines(staging, objects, unmanaged, clock);
    }

    public DroppedTables dropped() {
        return new DroppedTables(staging, objects, this, clock);
    }

    public TableClones clones() {
        return new TableClones(this);
    }

    /** Says that the transaction will write no file and never commit, so a new table needs no probe and no folder. */
    public void rehearse() {
        rehearsal = true;
    }

    public boolean isRehearsal() {
        return rehearsal;
    }

    /** Declares that the commit follows this statement, so a table's metadata need not wait for its files to arrive. */
    public void expectCommit() {
        commit.expectCommit();
    }

    /** Gives an object an empty table. */
    public IcebergTable create(CatalogObject<?> owner, List<TableColumn> columns, TableLayout layout) {
        if (find(owner).isPresent()) {
            throw new IllegalStateException(owner + " has a table already");
        }
        NewTable table = new NewTable(columns, layout);
        return owner.isPart()
                ? createManaged(owner, table, layout)
                : unmanaged.create(owner, table, layout).orElseGet(() -> createManaged(owner, table, layout));
    }

    private IcebergTable createManaged(CatalogObject<?> owner, NewTable table, TableLayout layout) {
        CatalogObject<ExternalVolume> volume =
                objects.require(Kinds.EXTERNAL_VOLUME, layout.volume().orElseGet(() -> volumes.inheritedVolume(owner)));
        TableVolumes.checkWritable(volume);
        Volume store = volumes.home(volume).volume();
        String folder = volumes.newFolder(owner, layout.baseLocation());
        TableMetadata metadata = table.metadata(store.resolve(folder));
        if (!rehearsal
                && !volume.name().equals(Kinds.DEFAULT_VOLUME)
                && volumes.users(volume.id()).isEmpty()) {
            store.probe();
        }
        return adopt(owner, volume, folder, metadata);
    }

    /** Records at once that a table's new folder is this lakehouse's, unless the transaction is only a rehearsal. */
    public void claimFolder(CatalogObject<ExternalVolume> volume, String location) {
        if (!rehearsal) {
            folders().claim(volume, location);
        }
    }

    /** Stages the first metadata of an object's table. */
    public IcebergTable adopt(
            CatalogObject<?> owner, CatalogObject<ExternalVolume> volume, String folder, TableMetadata metadata) {
        if (!owner.isPart()) {
            unmanaged.refuseInLinked(owner);
        }
        claimFolder(volume, metadata.location());
        objects.requireExists(owner);
        volumes.use(volume, owner);
        Base base = new Base(TablePointer.unwritten(volume.id(), folder), 0, metadata);
        return stage(new IcebergTable(owner, volumes.home(volume), base));
    }

    public IcebergTable stage(IcebergTable table) {
        // A rehearsal stands for many transactions.
        if (!rehearsal
                && table.origin().isPresent()
                && stagedUnmanaged()
                        .filter(other ->
                                !other.owner().id().equals(table.owner().id()))
                        .isPresent()) {
            throw ErrorCode.INVALID_TRANSACTION_STATE
                    .error("A transaction can write to only one externally managed table")
                    .on(table.name())
                    .withRemedy("Commit before writing to the next.");
        }
        staged.put(table.owner().id(), table);
        return table;
    }

    public Optional<IcebergTable> stagedUnmanaged() {
        return staged.values().stream()
                .filter(table -> table.origin().isPresent())
                .findFirst();
    }

    /** Returns the tables that the transaction changes. */
    public List<IcebergTable> staged() {
        return List.copyOf(staged.values()).stream().map(this::rebased).toList();
    }

    /** Returns the ids of the objects whose tables the transaction changes. */
    public Set<String> changedIds() {
        return Set.copyOf(staged.keySet());
    }

    /** Returns the metastore's keys of the tables that the transaction changes, with or without those that it only inserts into. */
    public List<String> changedKeys(boolean withInserts) {
        return staged.values().stream()
                .filter(table -> withInserts
                        || !table.changes().stream()
                                .allMatch(change -> change instanceof FileChange files && files.isBlindAppend()))
                .map(table -> TablePointer.key(table.owner().id()))
                .toList();
    }

    /** Returns the table that an object owns, with this transaction's changes. */
    public IcebergTable load(CatalogObject<?> owner) {
        return find(owner).orElseThrow(() -> Conflicts.on(owner.title()));
    }

    /** As {@link #load}, for an object that may own no table. */
    public Optional<IcebergTable> find(CatalogObject<?> owner) {
        IcebergTable own = staged.get(owner.id());
        return own == null ? committed(owner) : Optional.of(rebased(own));
    }

    private Optional<IcebergTable> committed(CatalogObject<?> owner) {
        return staging.versioned(TablePointer.key(owner.id()), TablePointer.class)
                .map(read -> open(owner, volumes.of(read.value()), read.value(), read.version()));
    }

    IcebergTable open(
            CatalogObject<?> owner, CatalogObject<ExternalVolume> volume, TablePointer pointer, long version) {
        if (pointer.origin().isPresent()) {
            return unmanaged.open(owner, volume, pointer, version);
        }
        Home home = volumes.home(volume);
        TableMetadata metadata =
                files.read(home.volume().io(), pointer.metadataLocation(), () -> Timelines.current(staging, owner));
        return new IcebergTable(owner, home, new Base(pointer, version, metadata));
    }

    /** Fails unless files may be written for a table. */
    public void checkWritable(IcebergTable table) {
        table.origin().ifPresent(origin -> unmanaged.checkWritable(table));
        TableVolumes.checkWritable(volumes.of(table.base().pointer()));
    }

    /**
     * Stages a change.
     *
     * @param read the state that the change was worked out from, which an earlier transaction may have loaded
     * @return the table with the change
     */
    public IcebergTable change(IcebergTable read, TableChange change) {
        return change(read, change, current -> current.after(change));
    }

    /** Stages a change whose files are still being uploaded. Nothing is staged unless they all arrive. */
    public IcebergTable change(IcebergTable read, TableChange change, Uploads uploads) {
        return change(
                read,
                change,
                current -> current.after(change, uploads, made -> commit.sendEarly(current, made, uploads)));
    }

    private IcebergTable change(IcebergTable read, TableChange change, UnaryOperator<IcebergTable> application) {
        IcebergTable current = load(read.owner());
        checkWritable(current);
        if (!read.base().isSameAs(current.base())) {
            checkSurvives(change, read.base().metadata(), current.base().metadata(), current);
        }
        if (read.changes().size() < current.changes().size()) {
            // What this transaction has staged since the read can invalidate the change just as another's commit can.
            checkSurvives(change, read.metadata(), current.metadata(), current);
        }
        return stage(apply(application, current));
    }

    /** Makes the commit fail if anyone else has committed to the table since it was loaded, whatever they did. */
    public void requireUnmoved(IcebergTable table) {
        table.origin().ifPresent(origin -> unmanaged.requireUnmoved(table));
        staging.requireVersion(
                TablePointer.key(table.owner().id()),
                table.base().version(),
                table.owner().title());
    }

    /** Makes the commit fail unless a change to a managed table would survive the commits of others. It is not staged. */
    public void requireSurvival(IcebergTable read, TableChange change) {
        if (read.base().version() != 0) {
            reads.add(new Read(read, change));
        }
    }

    private void check(Read read, List<Condition> conditions) {
        Base old = read.table().base();
        committed(read.table().owner()).ifPresent(now -> {
            if (!now.base().isSameAs(old)) {
                checkSurvives(read.change(), old.metadata(), now.base().metadata(), now);
            }
            conditions.add(new Condition.AtVersion(
                    TablePointer.key(now.owner().id()), now.base().version()));
        });
    }

    /** Returns staged changes as applied to the committed state in view, which may have moved since. */
    private IcebergTable rebased(IcebergTable own) {
        CatalogObject<?> owner = own.owner();
        Base old = own.base();
        if (old.version() == 0
                || (own.origin().isEmpty()
                        && new Condition.AtVersion(TablePointer.key(owner.id()), old.version())
                                .holdsIn(staging.view()))) {
            return own;
        }
        IcebergTable table = committed(owner).orElseThrow(() -> Conflicts.on(owner.title()));
        if (table.base().isSameAs(old)) {
            return own;
        } else if (own.changes().isEmpty() || !own.origin().equals(table.origin())) {
            throw Conflicts.on(owner.title());
        }
        for (TableChange change : own.changes()) {
            checkSurvives(change, old.metadata(), table.base().metadata(), table);
            table = apply(current -> current.after(change), table);
        }
        staged.put(owner.id(), table);
        return table;
    }

    private static void checkSurvives(TableChange change, TableMetadata read, TableMetadata now, IcebergTable table) {
        if (!Objects.equals(read.uuid(), now.uuid())
                || !change.survives(
                        read, new BufferingOperations(now, table.volume().io(), false))) {
            throw Conflicts.on(table.owner().title());
        }
    }

    private static IcebergTable apply(UnaryOperator<IcebergTable> change, IcebergTable table) {
        try {
            return change.apply(table);
        } catch (ValidationException e) {
            throw Conflicts.on(table.owner().title()).causedBy(e);
        }
    }

    /** Sets aside the table of an object that is being dropped, and refuses to drop a volume that tables use. */
    public void beforeDrop(CatalogObject<?> object) {
        if (object.is(Kinds.EXTERNAL_VOLUME)) {
            volumes.checkUnused(object);
        }
        String key = TablePointer.key(object.id());
        IcebergTable own = staged.remove(object.id());
        Optional<TablePointer> committed = staging.get(key, TablePointer.class);
        if (committed.isPresent()) {
            staging.delete(key, object.title());
            if (committed.get().origin().filter(TableOrigin::linked).isPresent()) {
                // Its catalog drops it, so it cannot be undropped.
                volumes.stopUsing(committed.get().volumeId(), object);
            } else {
                staging.put(TablePointer.droppedKey(object.id()), committed.get(), object.title());
            }
        } else if (own != null) {
            volumes.stopUsing(own.base().pointer().volumeId(), object);
        }
    }

    /** Writes the metadata files for an attempt to commit, adds what makes them current, and returns the commit's time. */
    public Instant prepare(List<Condition> conditions, List<Change> changes) {
        reads.forEach(read -> check(read, conditions));
        return commit.prepare(staged(), conditions, changes);
    }

    /** Returns an action, to be run at most once, that brings back what is staged now. */
    public Runnable savepoint() {
        Map<String, IcebergTable> saved = new LinkedHashMap<>(staged);
        List<Read> savedReads = new ArrayList<>(reads);
        return () -> {
            staged = saved;
            reads = savedReads;
        };
    }

    /** Once the transaction has committed, returns the metadata file that it made current, if it changed the table. */
    public Optional<TableMetadata> written(CatalogObject<?> owner) {
        return commit.written(owner);
    }

    public boolean hasChanges() {
        return !staged.isEmpty();
    }
}
