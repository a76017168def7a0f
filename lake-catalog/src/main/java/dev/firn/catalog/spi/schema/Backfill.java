package dev.firn.catalog.spi.schema;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What a column holds in a data file that was written before its field existed. Where Iceberg cannot say it, the files
 * are written again, and table properties say it for the snapshots before that.
 */
public final class Backfill {
    private static final String INITIAL = "initial";
    private static final String FORMER = "former";

    private Backfill() {}

    /** Returns the type of a column's initial value: its own, or a string for the JSON text of one that is not scalar. */
    private static Type valueType(Type stored) {
        return stored.isPrimitiveType() ? stored : Types.StringType.get();
    }

    /** Returns the value that the rows had when the field was added, as Iceberg holds values; nothing for NULL. */
    public static Optional<Object> initial(NestedField field, Map<String, String> properties) {
        return Optional.ofNullable(field.initialDefault())
                .or(() -> Optional.ofNullable(properties.get(SchemaMapping.key(field.fieldId(), INITIAL)))
                        .map(json -> SingleValueParser.fromJson(valueType(field.type()), json)));
    }

    /** Returns the ids of the fields that held the column before, in a type that converts to its own. */
    public static List<Integer> formerIds(NestedField field, Map<String, String> properties) {
        return Stream.ofNullable(properties.get(SchemaMapping.key(field.fieldId(), FORMER)))
                .flatMap(ids -> Stream.of(ids.split(",")))
                .map(Integer::valueOf)
                .toList();
    }

    /** Tells whether the current snapshot is older than a column whose values only the properties can give. */
    public static boolean isPending(TableMetadata metadata) {
        if (metadata.currentSnapshot() == null) {
            return false;
        }
        Schema then = metadata.schemasById().get(metadata.currentSnapshot().schemaId());
        return metadata.schema().columns().stream()
                .filter(field -> then == null || then.findField(field.fieldId()) == null)
                .flatMap(field -> Stream.of(INITIAL, FORMER).map(what -> SchemaMapping.key(field.fieldId(), what)))
                .anyMatch(metadata.properties()::containsKey);
    }

    static void recordInitial(int id, Type stored, Object value, Map<String, String> properties) {
        properties.put(SchemaMapping.key(id, INITIAL), SingleValueParser.toJson(valueType(stored), value));
    }

    /** The text of a structured value has the members of its time. Only snapshots from before the column read it. */
    static void forgetInitial(NestedField field, Map<String, String> properties) {
        properties.remove(SchemaMapping.key(field.fieldId(), INITIAL));
    }

    /** Notes that a column has moved to a new field. Only one of exact numbers may have an initial value. */
    static void recordMove(NestedField from, int id, Type stored, Map<String, String> properties) {
        properties.put(
                SchemaMapping.key(id, FORMER),
                Stream.concat(Stream.of(from.fieldId()), formerIds(from, properties).stream())
                        .map(String::valueOf)
                        .collect(Collectors.joining(",")));
        initial(from, properties)
                .map(value -> new BigDecimal(value.toString()).toPlainString())
                .ifPresent(digits -> properties.put(
                        SchemaMapping.key(id, INITIAL),
                        stored instanceof Types.DecimalType ? '"' + digits + '"' : digits));
    }
}
