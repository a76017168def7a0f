package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.volume.spi.Uploads;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** Writes the metadata files of one transaction's managed tables, and makes them current in the metastore. */
final class TableCommit {
    private final Staging staging;
    private final MetadataFiles files;
    private final Clock clock;
    private final Map<String, TableMetadata> prepared = new HashMap<>();

    /** By the id of a table's owner, the first metadata file that was uploaded together with the files that it names. */
    private final Map<String, Sent> sent = new HashMap<>();

    private boolean commitsAtOnce;

    private record Sent(TableMetadata staged, TableMetadata file) {}

    TableCommit(Staging staging, MetadataFiles files, Clock clock) {
        this.staging = staging;
        this.files = files;
        this.clock = clock;
    }

    void expectCommit() {
        commitsAtOnce = true;
    }

    /** Uploads a table's next metadata file together with its data files, if the commit follows this statement. */
    void sendEarly(IcebergTable current, TableMetadata next, Uploads uploads) {
        if (commitsAtOnce && current.origin().isEmpty()) {
            sent.computeIfAbsent(
                    current.owner().id(),
                    id -> new Sent(next, files.write(uploads.io(), next, current.metadataLocation())));
        }
    }

    /**
     * Writes the metadata file of each table, and adds what makes it current to a commit.
     *
     * @return the time of the commit: one for all its tables, and not before the last commit to any of them
     */
    Instant prepare(List<IcebergTable> tables, List<Condition> conditions, List<Change> changes) {
        Map<IcebergTable, String> written = new LinkedHashMap<>();
        for (IcebergTable table : tables) {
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

    Optional<TableMetadata> written(CatalogObject<?> owner) {
        return Optional.ofNullable(prepared.get(owner.id()));
    }
}
