package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.internal.History;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.table.LoadClaims;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.external.LoadedFile;
import dev.firn.external.internal.read.Rejection;
import dev.firn.volume.internal.StoredFile;
import dev.firn.volume.internal.Urls;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** The files that have been loaded into one table. It commits with their rows, so that each loads once. */
public final class LoadHistory {
    private static final Duration RETENTION = Duration.ofDays(64);
    static final History.Topic<Event> LOADS = new History.Topic<>("copy", Event.class, RETENTION);
    static final History.Topic<Rejected> REJECTED =
            new History.Topic<>("copy-rejected", Rejected.class, Duration.ofDays(14));

    private final CatalogObject<?> table;
    private final StatementContext context;
    private @Nullable Map<String, List<Event>> loads;
    private Map<Integer, LoadClaims.Slot> slots = Map.of();

    /**
     * One attempt to load a file.
     *
     * @param generation of the file's {@link LoadClaims slot}
     * @param checksum of the content of a local file, whose ETag changes whenever it is written; otherwise empty
     * @param outcome with the first of its rejections only
     */
    record Event(
            StoredFile file,
            String name,
            String generation,
            String checksum,
            Instant at,
            String queryId,
            Name table,
            Optional<Name> pipe,
            FileLoad outcome) {}

    /** The bad records of one attempt. */
    record Rejected(String queryId, List<Rejection> records) {}

    LoadHistory(CatalogObject<?> table, StatementContext context) {
        this.table = table;
        this.context = context;
    }

    /** Tells whether this version of a file has been loaded, in whole or in part, by a COPY or by a pipe. */
    public boolean contains(StoredFile file) {
        return find(file).isPresent();
    }

    /** Returns the last load of this version of a file. */
    Optional<Event> find(StoredFile file) {
        List<Event> sameSize = loads().getOrDefault(file.location(), List.of()).stream()
                .filter(event -> event.file().size() == file.size())
                .toList();
        Optional<Event> same = sameSize.stream()
                .filter(event -> event.file().etag().equals(file.etag()))
                .reduce((first, second) -> second);
        if (same.isPresent() || sameSize.isEmpty() || !isLocal(file)) {
            return same;
        }
        String checksum = checksum(file);
        return sameSize.stream()
                .filter(event -> event.checksum().equals(checksum))
                .reduce((first, second) -> second);
    }

    /** Tells whether a file may have been loaded so long ago that the history no longer says. */
    boolean isUncertain(StoredFile file) {
        Instant horizon = context.now().minus(RETENTION);
        loads();
        LoadClaims.Slot slot = slots.get(LoadClaims.slotOf(file.location()));
        return file.modified().isBefore(horizon) && slot != null && slot.since().isBefore(horizon);
    }

    private Map<String, List<Event>> loads() {
        if (loads == null) {
            slots = context.transaction().loadClaims().slots(table);
            loads = context.transaction().history().read(LOADS, table.id()).stream()
                    .filter(this::counts)
                    .collect(Collectors.groupingBy(event -> event.file().location()));
        }
        return loads;
    }

    private boolean counts(Event event) {
        LoadClaims.Slot slot = slots.get(LoadClaims.slotOf(event.file().location()));
        return event.outcome().status() != LoadedFile.Status.LOAD_FAILED
                && slot != null
                && slot.generation().equals(event.generation());
    }

    /** Stages the outcome for a file. Of two transactions that load one file, the second to commit conflicts. */
    void record(StoredFile file, String name, FileLoad outcome, Optional<Name> pipe) {
        boolean failed = outcome.status() == LoadedFile.Status.LOAD_FAILED;
        String generation = failed
                ? ""
                : context.transaction()
                        .loadClaims()
                        .claim(table, file.location(), context.now())
                        .generation();
        FileLoad brief = new FileLoad(
                outcome.file(),
                outcome.status(),
                outcome.rowsParsed(),
                outcome.rowsLoaded(),
                outcome.errorLimit(),
                outcome.errorsSeen(),
                outcome.firstError().stream().toList(),
                List.of());
        History history = context.transaction().history();
        history.append(
                LOADS,
                table.id(),
                new Event(
                        file,
                        name,
                        generation,
                        !failed && isLocal(file) ? checksum(file) : "",
                        context.now(),
                        context.queryId(),
                        table.name(),
                        pipe,
                        brief));
        if (!outcome.rejections().isEmpty()) {
            history.append(REJECTED, table.id(), new Rejected(context.queryId(), outcome.rejections()));
        }
        loads = null;
    }

    private static boolean isLocal(StoredFile file) {
        return file.location().startsWith("file:");
    }

    /** Two cyclic codes give 64 bits, at the speed of the disk. */
    private static String checksum(StoredFile file) {
        try (CheckedInputStream first =
                        new CheckedInputStream(Files.newInputStream(Urls.path(file.location())), new CRC32());
                CheckedInputStream second = new CheckedInputStream(first, new CRC32C())) {
            byte[] buffer = new byte[1 << 18];
            long size = 0;
            for (int count = second.read(buffer); count >= 0; count = second.read(buffer)) {
                size += count;
            }
            return size + ":" + first.getChecksum().getValue() + ":"
                    + second.getChecksum().getValue();
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot read file " + file.location())
                    .withRemedy("Check that it is still there, and that this process may read it.")
                    .causedBy(e);
        }
    }
}
