package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.StageFolders;
import dev.firn.catalog.spi.upkeep.OrdinaryFilesProof;
import dev.firn.catalog.spi.upkeep.ProtectedFiles;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.read.FileScan;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.NewFiles;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageProvider;
import dev.firn.volume.spi.location.Urls;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of a stage. A path is relative to the stage's URL; a name, as in METADATA$FILENAME, to its bucket. */
public final class StageFiles {
    private final Volume volume;
    private final String folder;
    private final String bucketRoot;
    private final String shownRoot;
    private final List<String> blocked;
    private final Optional<StageFolders.Folder> record;
    private final ProtectedFiles layout;
    private final String stageId;

    private StageFiles(
            Volume volume,
            Optional<StageFolders.Folder> record,
            String bucketRoot,
            String shownRoot,
            List<String> blocked,
            String stageId) {
        this.stageId = stageId;
        this.volume = volume;
        this.record = record;
        this.folder = record.map(StageFolders.Folder::path).orElse("");
        this.bucketRoot = bucketRoot;
        this.shownRoot = shownRoot;
        this.blocked = blocked;
        this.layout = new ProtectedFiles(volume);
    }

    /** Returns all of a volume, but for some folders of it, and the files of tables and lakehouses. */
    static StageFiles external(Volume volume, List<String> blocked) {
        String bucketRoot =
                volume.location().provider() == StorageProvider.LOCAL ? volume.root() : Urls.top(volume.root());
        return new StageFiles(
                volume, Optional.empty(), bucketRoot, volume.location().url(), blocked, "");
    }

    /** Returns one folder of a volume, which LIST shows under another name. */
    static StageFiles internal(Volume volume, StageFolders.Folder folder, String shownRoot) {
        String root = volume.resolve(folder.path());
        return new StageFiles(
                volume.confined(root, List.of(), List.of()), Optional.of(folder), root, shownRoot, List.of(), "");
    }

    /** Returns these files as those of a named stage. */
    StageFiles of(CatalogObject<StageDefinition> stage) {
        return new StageFiles(volume, record, bucketRoot, shownRoot, blocked, stage.id());
    }

    public Volume volume() {
        return volume;
    }

    public boolean isInternal() {
        return record.isPresent();
    }

    /** Returns the files whose paths start with a prefix, as rows of {@link ListingColumns} in order of name. */
    public List<Row> list(String prefix) {
        int root = location("").length();
        return (isInternal() ? volume.list(location(prefix)) : layout.listOrdinary(location(prefix)))
                .stream()
                        .filter(file -> !isBlocked(file.location().substring(root)))
                        .map(this::row)
                        .toList();
    }

    /** Returns the file at a path, if there is one. */
    public Optional<Row> find(String path) {
        return volume.find(location(path))
                .filter(file -> protection(file.location()).isEmpty())
                .map(this::row);
    }

    /** Returns why the stage may not read or write a location inside it, as with the files of an Iceberg table. */
    Optional<String> protection(String location) {
        return isInternal() ? Optional.empty() : layout.reason(location);
    }

    /** Returns the proof that the stage's files at these locations may be deleted or replaced. */
    public DeletionProof disposable(List<String> locations, StatementContext context) {
        return record.map(own -> InternalStages.ownership(own, context))
                .orElseGet(() -> LakehouseIdentity.of(context.transaction().staging())
                        .ownershipOfStage(stageId)
                        .and(OrdinaryFilesProof.of(locations, layout, context.transaction())));
    }

    /** Records an internal stage's folder, so that it stays the same if the default volume changes. */
    public void pin(StatementContext context) {
        StageFolders folders = InternalStages.folders(context.transaction());
        record.filter(own -> folders.find(own.key()).isEmpty()).ifPresent(folders::record);
    }

    /**
     * Publishes new files, or none if one of them would harm a table or a lakehouse.
     *
     * @param replacing false if it is known that no file is at any of the locations
     */
    public void publish(NewFiles drafts, Map<Path, String> locations, boolean replacing, StatementContext context) {
        List<String> targets = List.copyOf(locations.values());
        // If another lakehouse owns the internal stage's folder, even a new file would show up in its stage.
        DeletionProof proof = record.flatMap(StageFolders.Folder::owner).isPresent()
                ? disposable(targets, context)
                : this::protection;
        DeletionGuard.doubts(targets, proof).forEach(this::refuse);
        if (replacing) {
            DeletionGuard.doubts(targets, disposable(targets, context))
                    .forEach((location, doubt) -> volume.find(location).ifPresent(any -> refuse(location, doubt)));
        }
        record.ifPresent(InternalStages.folders(context.transaction())::claim);
        drafts.publish(locations);
    }

    private void refuse(String location, String doubt) {
        throw ErrorCode.INVALID_STATE
                .error("Cannot write " + url(location.substring(bucketRoot.length())) + ", as " + doubt)
                .withRemedy(doubt.equals(LakehouseIdentity.NOT_OWNED) ? LakehouseIdentity.REMEDY : "Use another path.");
    }

    /** Returns the sentence that tells a user why a file was not deleted. */
    public String kept(String doubt) {
        return "The file is kept, as " + doubt + "."
                + (doubt.equals(LakehouseIdentity.NOT_OWNED) ? " " + LakehouseIdentity.REMEDY : "");
    }

    /** Returns the full location of a path. */
    public String location(String path) {
        if (isBlocked(path)) {
            throw ErrorCode.INVALID_OPTION
                    .error("Location " + shownRoot + path + " is not allowed")
                    .withRemedy("It is among the STORAGE_BLOCKED_LOCATIONS of the stage's integration.");
        }
        return volume.resolve(folder + Urls.relative(path));
    }

    private boolean isBlocked(String path) {
        return !blocked.isEmpty() && blocked.stream().anyMatch(path.replaceAll("/{2,}", "/")::startsWith);
    }

    /** Returns the name of the file or folder at a path. */
    public String name(String path) {
        return location(path).substring(bucketRoot.length());
    }

    /** Returns the path of the file with a name. */
    public String path(String name) {
        return (bucketRoot + name).substring(location("").length());
    }

    /** Returns how LIST shows the file with a name: for an external stage its URL, in the scheme that the stage was given. */
    public String url(String name) {
        return shownRoot + path(name);
    }

    public StoredFile file(Row row) {
        return ListingColumns.file(row, bucketRoot);
    }

    public FileScan scan(FileFormat format, String remedyIfChanged) {
        return new FileScan(volume, bucketRoot, format, remedyIfChanged);
    }

    private Row row(StoredFile file) {
        return ListingColumns.row(file, bucketRoot);
    }
}
