package dev.firn.catalog.spi.served;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.connection.CommitMarkers;
import dev.firn.catalog.spi.schema.NumericProperties;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.catalog.spi.schema.TableColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Refuses the changes by another engine to a managed table's metadata that would break Firn's reading or upkeep. */
final class ClientMetadataCheck {
    /** Firn's own keys, and those that would move files, hide their content, or let another engine delete them. */
    private static final Pattern PROTECTED =
            Pattern.compile("(firn|gc|encryption)\\..*|write\\.(.*\\.path|location-provider.*)", Pattern.DOTALL);

    /** Iceberg reserves those above. */
    private static final int LAST_FIELD_ID = Integer.MAX_VALUE - 200;

    private ClientMetadataCheck() {}

    static void checkNew(TableMetadata metadata) {
        if (metadata.formatVersion() != 2 && metadata.formatVersion() != 3) {
            throw ErrorCode.UNSUPPORTED.error("The format version of a managed table must be 2 or 3");
        }
        checkProperties(
                Map.of(TableProperties.GC_ENABLED, "false"),
                metadata.properties(),
                metadata.properties().keySet());
        checkContent(metadata, metadata.schemas());
    }

    static void checkChange(TableMetadata base, TableMetadata next) {
        if (!base.location().equals(next.location()) || !base.uuid().equals(next.uuid())) {
            throw ErrorCode.UNSUPPORTED.error("The location and UUID of a managed table cannot be changed");
        }
        if (base.formatVersion() != next.formatVersion()) {
            throw ErrorCode.UNSUPPORTED
                    .error("The format version of a managed table cannot be changed")
                    .withRemedy("Copy the rows into a new table.");
        }
        if (next.changes().stream().anyMatch(ClientMetadataCheck::removesHistory)) {
            throw ErrorCode.UNSUPPORTED
                    .error("Another engine cannot expire the snapshots, schemas or partition specs of a managed table")
                    .withRemedy("Run firn maintain, which keeps what Time Travel and dynamic tables need.");
        }
        Set<String> keys = new HashSet<>(base.properties().keySet());
        keys.addAll(next.properties().keySet());
        checkProperties(base.properties(), next.properties(), keys);
        checkContent(
                next,
                next.schemas().stream()
                        .filter(schema -> schema.schemaId() == next.currentSchemaId()
                                || !base.schemasById().containsKey(schema.schemaId()))
                        .toList());
    }

    private static boolean removesHistory(MetadataUpdate update) {
        return update instanceof MetadataUpdate.RemoveSnapshots
                || update instanceof MetadataUpdate.RemoveSchemas
                || update instanceof MetadataUpdate.RemovePartitionSpecs;
    }

    private static void checkProperties(Map<String, String> before, Map<String, String> after, Set<String> keys) {
        for (String key : keys) {
            String value = after.get(key);
            if (Objects.equals(before.get(key), value)) {
                continue;
            }
            // The other engine may be another lakehouse, which marks its commits.
            if (PROTECTED.matcher(key).matches() && !CommitMarkers.isKey(key)) {
                throw ErrorCode.INVALID_OPTION.error(key + " is a table property that Firn manages itself");
            }
            if (value != null && !NumericProperties.allow(key, value)) {
                throw ErrorCode.INVALID_OPTION.error(key + " " + NumericProperties.RULE);
            }
        }
    }

    private static void checkContent(TableMetadata metadata, List<Schema> schemas) {
        if (!metadata.encryptionKeys().isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("Iceberg's table encryption is not supported");
        }
        Stream.concat(
                        metadata.spec().fields().stream().map(PartitionField::transform),
                        metadata.sortOrder().fields().stream().map(SortField::transform))
                .filter(UnknownTransform.class::isInstance)
                .findFirst()
                .ifPresent(transform -> {
                    throw ErrorCode.UNSUPPORTED.error("The transform " + transform + " is not supported");
                });
        for (Schema schema : schemas) {
            checkColumns(schema);
            metadata.schemas().forEach(earlier -> checkTypes(earlier, schema, metadata));
        }
    }

    private static void checkColumns(Schema schema) {
        if (schema.columns().isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table needs at least one column");
        }
        for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
            if (field.name().isEmpty() || field.name().indexOf(0) >= 0) {
                throw ErrorCode.INVALID_ARGUMENT.error(
                        "The name of a column cannot be empty, or hold the character NUL");
            } else if (field.fieldId() < 0 || field.fieldId() > LAST_FIELD_ID) {
                throw ErrorCode.INVALID_ARGUMENT.error(
                        "Column " + field.name() + " cannot have the field id " + field.fieldId());
            }
        }

        Set<String> names = new HashSet<>();
        for (NestedField field : schema.columns()) {
            TableColumn column = SchemaMapping.toSql(field, Map.of());
            SchemaMapping.checkMembers(column.type(), column);
            if (!names.add(column.name())) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "Column " + field.name() + " differs from another only in case");
            }
        }
    }

    /** Replacing a table keeps field ids by name, whatever the types, and Time Travel reads old files by today's. */
    private static void checkTypes(Schema earlier, Schema schema, TableMetadata metadata) {
        if (earlier.schemaId() > schema.schemaId() && schema.schemaId() != metadata.currentSchemaId()) {
            return;
        }
        for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
            Type old = earlier.findType(field.fieldId());
            Type type = field.type();
            if (old != null
                    && !(type.isPrimitiveType()
                            ? TypeUtil.isPromotionAllowed(old, type.asPrimitiveType())
                            : old.typeId() == type.typeId())) {
                throw ErrorCode.UNSUPPORTED
                        .error("Column " + schema.findColumnName(field.fieldId()) + " cannot change from " + old
                                + " to " + type)
                        .withRemedy("Drop the table, and create it again.");
            }
        }
    }

    /** Returns the keys of the SQL names that were recorded for columns which now have other names. */
    static Set<String> outdatedProperties(TableMetadata base, TableMetadata next) {
        return next.schema().columns().stream()
                .filter(field -> !field.name().equals(base.schema().findColumnName(field.fieldId())))
                .map(SchemaMapping::nameKey)
                .collect(Collectors.toSet());
    }
}
