package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.internal.manifest.BufferingOperations;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.ObjectParameter;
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
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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
    private final CatalogObjects objects;
    private final OpenVolumes volumes;
    private final MetadataFiles files;
    private final ExternallyManagedTables outside;
    private final Map<String, TableMetadata> prepared = new HashMap<>();
    private Map<String, IcebergTable> staged = new LinkedHashMap<>();
    private List<Read> reads = new ArrayList<>();
    private boolean rehearsal;
    private boolean commitsAtOnce;

    /** By the id of its owner, the first metadata file of a table that went up beside the files that it names. */
    private final Map<String, Sent> sent = new HashMap<>();

    private record Sent(TableMetadata staged, TableMetadata file) {}

    private record Read(IcebergTable table, TableChange change) {}

    /** That a table has files in a volume. */
    private record Use(String ownerId) {}

    public IcebergTables(
            Staging staging,
            CatalogObjects objects,
            OpenVolumes volumes,
            MetadataFiles files,
            ExternallyManagedTables outside) {
        this.outside = outside;
        this.staging = staging;
        this.objects = objects;
        this.volumes = volumes;
        this.files = files;
    }

    /** Says that the transaction will write no file and never commit, so a new table needs no probe and no folder. */
    public void rehearse() {
        rehearsal = true;
    }

    /** Says that the commit follows this statement, so a table's metadata need not wait for its files to arrive. */
    public void expectCommit() {
        commitsAtOnce = true;
    }

    /** Gives an object an empty table. */
    public IcebergTable create(CatalogObject<?> owner, List<TableColumn> columns, TableLayout layout) {
        if (find(owner).isPresent()) {
            throw new IllegalStateException(owner + " has a table already");
        }
        NewTable table = new NewTable(columns, layout);
        return owner.isPart()
                ? createManaged(owner, table, layout)
                : outside.create(owner, table, layout).orElseGet(() -> createManaged(owner, table, layout));
    }

    private IcebergTable createManaged(CatalogObject<?> owner, NewTable table, TableLayout layout) {
        CatalogObject<ExternalVolume> volume =
                objects.require(Kinds.EXTERNAL_VOLUME, layout.volume().orElseGet(() -> inheritedVolume(owner)));
        checkWritable(volume);
        Volume store = volumes.open(volume.definition().active());
        String folder = newFolder(owner, layout.baseLocation());
        TableMetadata metadata = table.metadata(store.resolve(folder));
        if (!rehearsal
                && !volume.name().equals(Kinds.DEFAULT_VOLUME)
                && users(volume.id()).isEmpty()) {
            store.probe();
        }
        return adopt(owner, volume, folder, metadata);
    }

    public String newFolder(CatalogObject<?> owner, Optional<String> baseLocation) {
        return NewTable.folder(
                owner.name(),
                baseLocation,
                InheritedParameter.of(ObjectParameter.BASE_LOCATION_PREFIX, owner, objects)
                        .value());
    }

    /** Stages the first metadata of an object's table. */
    public IcebergTable adopt(
            CatalogObject<?> owner, CatalogObject<ExternalVolume> volume, String folder, TableMetadata metadata) {
        if (!owner.isPart()) {
            outside.refuseInLinked(owner);
        }
        if (!rehearsal) {
            OwnedFolders.claim(staging, volume, metadata.location());
        }
        objects.requireExists(owner);
        use(volume, owner);
        Base base = new Base(TablePointer.unwritten(volume.id(), folder), 0, metadata);
        return stage(new IcebergTable(owner, home(volume), base));
    }

    public IcebergTable stage(IcebergTable table) {
        if (table.origin().isPresent()
                && stagedOutside()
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

    public Optional<IcebergTable> stagedOutside() {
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

    /** Keeps a volume from being dropped while an object exists. */
    public void use(CatalogObject<ExternalVolume> volume, CatalogObject<?> owner) {
        objects.requireUnchanged(volume);
        staging.put(usesPrefix(volume.id()) + owner.id(), new Use(owner.id()), owner.title());
    }

    public Name inheritedVolume(CatalogObject<?> owner) {
        return Name.parse(InheritedParameter.of(ObjectParameter.EXTERNAL_VOLUME, owner, objects)
                .value());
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
                .map(read -> open(owner, volume(read.value()), read.value(), read.version()));
    }

    IcebergTable open(
            CatalogObject<?> owner, CatalogObject<ExternalVolume> volume, TablePointer pointer, long version) {
        if (pointer.origin().isPresent()) {
            return outside.open(owner, volume, pointer, version);
        }
        Home home = home(volume);
        TableMetadata metadata =
                files.read(home.volume().io(), pointer.metadataLocation(), () -> Timelines.current(staging, owner));
        return new IcebergTable(owner, home, new Base(pointer, version, metadata));
    }

    public Home home(CatalogObject<ExternalVolume> volume) {
        return new Home(volume.name(), volumes.open(volume.definition().active()), files.manifests());
    }

    private CatalogObject<ExternalVolume> volume(TablePointer pointer) {
        return objects.byId(Kinds.EXTERNAL_VOLUME, pointer.volumeId())
                .orElseThrow(() -> Conflicts.on("The volume of " + pointer.baseLocation()));
    }

    /** Fails unless files may be written for a table. */
    public void checkWritable(IcebergTable table) {
        table.origin().ifPresent(origin -> outside.checkWritable(table));
        checkWritable(volume(table.base().pointer()));
    }

    public static void checkWritable(CatalogObject<ExternalVolume> volume) {
        if (!volume.definition().allowWrites()) {
            throw ErrorCode.INVALID_STATE
                    .error(volume.title() + " does not allow writes")
                    .on(volume.name())
                    .withRemedy("A managed table needs a volume with ALLOW_WRITES = TRUE.");
        }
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

    /** As the other, for a change whose files are still on their way. Nothing is staged unless they all arrive. */
    public IcebergTable change(IcebergTable read, TableChange change, Uploads uploads) {
        return change(
                read,
                change,
                current -> current.after(change, uploads, made -> {
                    if (commitsAtOnce && current.origin().isEmpty()) {
                        sent.computeIfAbsent(
                                current.owner().id(),
                                id -> new Sent(made, files.write(uploads.io(), made, current.metadataLocation())));
                    }
                }));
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
        table.origin().ifPresent(origin -> outside.requireUnmoved(table));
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
            checkUnused(object);
        }
        String key = TablePointer.key(object.id());
        IcebergTable own = staged.remove(object.id());
        Optional<TablePointer> committed = staging.get(key, TablePointer.class);
        if (committed.isPresent()) {
            staging.delete(key, object.title());
            if (!outside.release(object, committed.get())) {
                staging.put(TablePointer.droppedKey(object.id()), committed.get(), object.title());
            }
        } else if (own != null) {
            staging.delete(usesPrefix(own.base().pointer().volumeId()) + object.id(), object.title());
        }
    }

    private void checkUnused(CatalogObject<?> volume) {
        if (volume.name().equals(Kinds.DEFAULT_VOLUME)) {
            throw ErrorCode.OBJECT_IN_USE
                    .error(volume.title() + " is built in, and cannot be dropped or replaced")
                    .on(volume.name());
        }
        List<CatalogObject<?>> users = users(volume.id());
        if (!users.isEmpty()) {
            String others = users.size() == 1 ? "" : " and " + (users.size() - 1) + " more";
            throw ErrorCode.OBJECT_IN_USE
                    .error(volume.title() + " is in use by " + users.get(0).name() + others)
                    .on(volume.name())
                    .withRemedy("Drop its tables first.");
        }
        staging.requireNothingNewer(usesPrefix(volume.id()), volume.title());
    }

    /** Undoes {@link #use} for an object that owns no table. */
    public void stopUsing(String volumeId, CatalogObject<?> object) {
        staging.delete(usesPrefix(volumeId) + object.id(), object.title());
    }

    /** Returns the objects whose tables are in a volume. */
    public List<CatalogObject<?>> users(String volumeId) {
        return staging.scan(usesPrefix(volumeId), Use.class).stream()
                .<CatalogObject<?>>flatMap(use -> objects.byId(use.ownerId()).stream())
                .toList();
    }

    /** Tells whether any table has files in a volume, be it a dropped one. */
    public boolean holdsFiles(String volumeId) {
        return !staging.scan(usesPrefix(volumeId), Use.class).isEmpty();
    }

    /** As {@link #holdsFiles}, and makes the commit fail if another table has come to the volume meanwhile. */
    public boolean holdsFilesUntilCommit(CatalogObject<?> volume) {
        staging.requireNothingNewer(usesPrefix(volume.id()), volume.title());
        return holdsFiles(volume.id());
    }

    public static String usesPrefix(String volumeId) {
        return "use/" + volumeId + "/";
    }

    /**
     * Writes the metadata file of each staged table, and adds what makes it current to a commit.
     *
     * @return the time of the commit: one for all its tables, and not before the last commit to any of them
     */
    public Instant prepare(List<Condition> conditions, List<Change> changes, Clock clock) {
        reads.forEach(read -> check(read, conditions));
        Map<IcebergTable, String> written = new LinkedHashMap<>();
        for (IcebergTable own : List.copyOf(staged.values())) {
            IcebergTable table = rebased(own);
            if (table.origin().isPresent()) {
                continue;
            }
            Sent early = sent.get(table.owner().id());
            TableMetadata file = early != null && early.staged().equals(table.metadata())
                    ? early.file()
                    : files.write(table.volume().io(), table.metadata(), table.metadataLocation());
            prepared.put(table.owner().id(), file);
            written.put(table, file.metadataFileLocation());
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
        Instant time = written.keySet().stream()
                .map(table -> table.base().pointer().committedOn())
                .filter(now::isBefore)
                .max(Comparator.naturalOrder())
                .orElse(now);
        written.forEach((table, location) -> {
            String key = TablePointer.key(table.owner().id());
            conditions.add(new Condition.AtVersion(key, table.base().version()));
            changes.add(new Change.Put(
                    key, staging.json().write(table.base().pointer().at(location, time))));
            changes.addAll(Timelines.steps(table, time, staging.json()));
        });
        return time;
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
        return Optional.ofNullable(prepared.get(owner.id()));
    }

    public boolean hasChanges() {
        return !staged.isEmpty();
    }
}
