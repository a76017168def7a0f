package dev.firn.catalog.spi.table;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/** NOT NULL constraints that are younger than a snapshot. Its rows may break them, and Iceberg prunes by them. */
final class LaterConstraints {
    private LaterConstraints() {}

    /** Returns the metadata without the constraints that did not yet hold for a snapshot. */
    static TableMetadata lifted(TableMetadata metadata, Snapshot snapshot) {
        Schema now = metadata.schema();
        Schema then = metadata.schemasById().get(snapshot.schemaId());
        Set<Integer> later = now.columns().stream()
                .filter(NestedField::isRequired)
                .map(NestedField::fieldId)
                .filter(id -> then == null
                        || then.findField(id) == null
                        || then.findField(id).isOptional())
                .collect(Collectors.toSet());
        if (later.isEmpty()) {
            return metadata;
        }
        List<NestedField> fields = now.columns().stream()
                .map(field -> later.contains(field.fieldId()) ? field.asOptional() : field)
                .toList();
        Set<Integer> key = now.identifierFieldIds();
        Schema relaxed = new Schema(fields, key.stream().anyMatch(later::contains) ? Set.of() : key);
        return TableMetadata.buildFrom(metadata)
                .setCurrentSchema(relaxed, metadata.lastColumnId())
                .build();
    }
}
