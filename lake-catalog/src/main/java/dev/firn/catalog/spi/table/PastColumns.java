package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.schema.SchemaMapping;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;

/**
 * A table's columns until a commit changed them, with the partitioning and the clustering that went with them. Iceberg
 * keeps old schemas, but neither when each was current nor the properties that complete it.
 */
record PastColumns(Instant until, int schemaId, Map<String, String> properties, int specId, int sortOrderId) {
    /** Returns the columns that the commit of a staged table leaves behind; nothing if it keeps them. */
    static Optional<PastColumns> leftBy(IcebergTable table, Instant committedOn) {
        TableMetadata old = table.committedMetadata();
        boolean same = old.currentSchemaId() == table.metadata().currentSchemaId()
                && columnProperties(old).equals(columnProperties(table.metadata()));
        return same || table.base().version() == 0
                ? Optional.empty()
                : Optional.of(new PastColumns(
                        committedOn,
                        old.currentSchemaId(),
                        columnProperties(old),
                        old.defaultSpecId(),
                        old.defaultSortOrderId()));
    }

    /** Returns the metadata with these columns in place of its own. */
    TableMetadata restore(TableMetadata metadata) {
        return TableMetadata.buildFrom(metadata)
                .setCurrentSchema(schemaId)
                .setDefaultPartitionSpec(specId)
                .setDefaultSortOrder(sortOrderId)
                .removeProperties(columnProperties(metadata).keySet())
                .setProperties(properties)
                .build();
    }

    private static Map<String, String> columnProperties(TableMetadata metadata) {
        return metadata.properties().entrySet().stream()
                .filter(property -> property.getKey().startsWith(SchemaMapping.PREFIX))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
