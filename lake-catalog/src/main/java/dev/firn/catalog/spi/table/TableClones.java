package dev.firn.catalog.spi.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.ObjectParameter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;

/** Makes tables that start with the files of another. Nothing is written for one but a metadata file. */
public final class TableClones {

    private final IcebergTables tables;
    private final DroppedTables dropped;

    TableClones(IcebergTables tables) {
        this.tables = tables;
        this.dropped = tables.dropped();
    }

    /**
     * Gives an object a table with the rows of a snapshot of another, in a new folder of the same volume. It commits
     * only if the source has not moved, so no expiry can come between reading the snapshot and sharing its files.
     *
     * @param alsoKept other snapshots that the clone keeps for the sake of a pin; Time Travel does not reach them
     */
    public IcebergTable create(CatalogObject<?> owner, IcebergTable source, long snapshot, Set<Long> alsoKept) {
        if (source.origin().isPresent()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(source.owner().title() + " is externally managed, and cannot be cloned")
                    .on(source.name())
                    .withRemedy("Copy its rows with CREATE TABLE ... AS SELECT.");
        }
        CatalogObject<ExternalVolume> volume =
                dropped.liveVolume(dropped.anyVolume(source.base().pointer()), source.owner());
        TableVolumes.checkWritable(volume);
        tables.requireUnmoved(source);
        source.requireRestorable(snapshot);
        dropped.requireNotForgotten(source);
        String folder = tables.volumes().newFolder(owner, Optional.empty());
        String location = tables.volumes().home(volume).volume().resolve(folder);
        TableMetadata.Builder metadata = TableMetadata.buildFrom(source.metadataAt(snapshot));
        owner.traits()
                .parameter(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS)
                .map(days -> Duration.ofDays(Long.parseLong(days)).toMillis())
                .ifPresent(age -> metadata.setProperties(Map.of(TableProperties.MAX_SNAPSHOT_AGE_MS, age.toString())));
        if (tables.imports().isMarked(source.owner().id())) {
            tables.imports().mark(owner.id());
        }
        return tables.adopt(owner, volume, folder, copy(metadata.build(), snapshot, alsoKept, location));
    }

    /**
     * Keeps snapshots without their history, which Iceberg's builder cannot do. The counters of sequence numbers and row ids
     * carry over, so what is written later sorts after the shared files, and takes none of their rows' ids.
     */
    private static TableMetadata copy(TableMetadata source, long snapshot, Set<Long> alsoKept, String location) {
        ObjectNode json = JsonUtil.parse(TableMetadataParser.toJson(source), ObjectNode.class::cast);
        ArrayNode snapshots = json.arrayNode();
        for (JsonNode each : json.path("snapshots")) {
            long id = each.path("snapshot-id").asLong();
            if (id == snapshot || alsoKept.contains(id)) {
                snapshots.add(((ObjectNode) each).<JsonNode>without("parent-snapshot-id"));
            }
        }
        json.remove(List.of("refs", "snapshot-log", "metadata-log", "statistics", "partition-statistics"));
        json.put("table-uuid", UUID.randomUUID().toString())
                .put("location", location)
                .put("current-snapshot-id", snapshot)
                .set("snapshots", snapshots);
        if (snapshot != Timelines.EMPTY) {
            json.putArray("snapshot-log")
                    .addObject()
                    .put("snapshot-id", snapshot)
                    .put("timestamp-ms", source.snapshot(snapshot).timestampMillis());
        }
        return TableMetadataParser.fromJson(json);
    }
}
