package dev.firn.external.internal.load;

import dev.firn.catalog.spi.ancestry.Ancestries;
import dev.firn.catalog.spi.ancestry.Ancestry.Mark;
import dev.firn.catalog.spi.ancestry.LoadedFiles;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Entry;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Load;
import dev.firn.catalog.spi.ancestry.LoadedFiles.Slot;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Timelines;
import dev.firn.external.internal.load.LoadHistory.Event;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/**
 * Reads the load history of storage format 1. That format kept the load events of the last 64 days. An event counts only
 * if a slot in the metastore has its generation, because TRUNCATE removed the slots.
 */
final class Format1LoadHistory {
    private final List<Slot> slots;
    private final IcebergTable table;
    private final StatementContext context;
    private final NavigableMap<Long, Mark> byCommit;

    Format1LoadHistory(List<Slot> slots, IcebergTable table, StatementContext context) {
        this.slots = slots;
        this.table = table;
        this.context = context;
        this.byCommit = Ancestries.of(context.transaction()).byCommit(table);
    }

    /** Returns the time before which loads have left no event, if there may have been any. */
    Optional<Instant> expiredBefore() {
        return Optional.of(context.now().minus(LoadHistory.LOADS.retention()))
                .filter(horizon -> slots.stream().anyMatch(slot -> slot.since().isBefore(horizon)));
    }

    /** Returns the entries by their locations. */
    Map<String, Entry> entries() {
        Set<String> counting = slots.stream().map(Slot::generation).collect(Collectors.toSet());
        List<Mark> emptied = table.metadata().snapshots().stream()
                .filter(snapshot -> snapshot.summary() != null
                        && "0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)))
                .map(Mark::of)
                .toList();
        Map<String, Entry> entries = new HashMap<>();
        for (Staging.Versioned<Event> stored : context.transaction()
                .history()
                .committed(LoadHistory.LOADS, table.owner().id())) {
            Event event = stored.value();
            if (event.generation().orElse("").isEmpty()) {
                continue;
            }
            Mark mark = mark(stored);
            boolean counts = counting.contains(event.generation().get());
            Optional<Mark> truncated = emptied.stream()
                    .filter(later -> !counts && later.sequence() > mark.sequence())
                    .findFirst();
            if (counts || truncated.isPresent()) {
                entries.computeIfAbsent(event.file().location(), location -> new Entry(location, new ArrayList<>()))
                        .loads()
                        .add(load(event, mark, truncated));
            }
        }
        return entries;
    }

    private static Load load(Event event, Mark mark, Optional<Mark> truncated) {
        return new Load(
                event.file().size(),
                event.file().etag(),
                event.checksum()
                        .filter(sum -> !sum.isEmpty())
                        .map(sum -> new LoadedFiles.Local(sum, event.at(), false)),
                event.outcome().rowsParsed(),
                event.outcome().errorsSeen(),
                0,
                mark,
                truncated);
    }

    /** Places a load in the table's history. One that is older than the timeline goes just after the last snapshot before it. */
    private Mark mark(Staging.Versioned<Event> event) {
        Map.Entry<Long, Mark> known = byCommit.floorEntry(event.version());
        if (known != null) {
            return known.getValue();
        }
        long older = table.metadata().snapshots().stream()
                .filter(snapshot ->
                        snapshot.timestampMillis() < event.value().at().toEpochMilli())
                .mapToLong(Snapshot::sequenceNumber)
                .max()
                .orElse(0);
        long latest = byCommit.isEmpty()
                ? table.metadata().lastSequenceNumber()
                : byCommit.firstEntry().getValue().sequence();
        return new Mark(Timelines.EMPTY, Math.min(older + 1, latest));
    }
}
