package dev.firn.dml.spi.table;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.NumericProperties;
import dev.firn.dml.StoredTableSpec;
import dev.firn.dml.TableSpec;
import dev.firn.dml.TargetFileSize;
import dev.firn.engine.spi.iceberg.PathLayout;
import dev.firn.engine.spi.iceberg.WriteMode;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Maps the options of a {@link StoredTableSpec} to the Iceberg table properties that hold them, and back. */
public final class StorageProperties {
    static final String EVOLUTION = "firn.schema-evolution";
    static final String COMPACTION = "firn.compaction";

    /** Firn's own keys, and those that would move files, let another engine delete them, or contradict an option. */
    private static final Pattern PROTECTED = Pattern.compile(
            "(firn|gc|history|encryption|schema|compatibility)\\..*"
                    + "|write\\.(.*\\.path|location-provider.*|object-storage.*|wap.*|(delete|update|merge)\\.mode"
                    + "|target-file-size-bytes|metadata\\.(compression-codec|delete-after-commit.*))",
            Pattern.DOTALL);

    private StorageProperties() {}

    /** Tells whether a load or an append may add columns to the table. */
    public static boolean evolvesSchema(TableMetadata metadata) {
        return metadata.propertyAsBoolean(EVOLUTION, false);
    }

    /** Tells whether routine upkeep compacts a managed table. */
    public static boolean compacts(TableMetadata metadata) {
        return metadata.propertyAsBoolean(COMPACTION, true);
    }

    /** Tells whether ENABLE_DATA_COMPACTION = TRUE was given, and is not merely the default. */
    public static boolean asksForCompaction(TableMetadata metadata) {
        return metadata.propertyAsBoolean(COMPACTION, false);
    }

    /** Refuses a property that users may not set, with the error that the function makes of a key and a complaint. */
    static void check(String key, String value, BiFunction<String, String, FirnException> invalid) {
        if (isProtected(key)) {
            throw invalid.apply(key, "is a table property that Firn manages itself");
        } else if (!NumericProperties.allow(key, value)) {
            throw invalid.apply(key, NumericProperties.RULE);
        }
    }

    private static boolean isProtected(String key) {
        return PROTECTED.matcher(key).matches() || TableProperties.RESERVED_PROPERTIES.contains(key);
    }

    /** Returns the properties for the options that a spec sets. */
    static Map<String, String> of(StoredTableSpec<?> spec) {
        Map<String, String> properties = new HashMap<>(spec.properties());
        spec.targetFileSize().ifPresent(size -> properties.putAll(of(size)));
        spec.writeMode()
                .ifPresent(
                        mode -> properties.putAll(WriteMode.valueOf(mode.name()).properties()));
        spec.hierarchicalPaths()
                .map(on -> on ? PathLayout.HIERARCHICAL : PathLayout.FLAT)
                .ifPresent(layout -> properties.put(PathLayout.PROPERTY, layout.name()));
        spec.schemaEvolution().ifPresent(on -> properties.put(EVOLUTION, on.toString()));
        spec.compaction().ifPresent(on -> properties.put(COMPACTION, on.toString()));
        return properties;
    }

    static Map<String, String> of(TargetFileSize size) {
        return Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, String.valueOf(size.bytes()));
    }

    /** Returns the spec with those options of a table that are not at their defaults. */
    static <S extends StoredTableSpec<S>> S describe(S given, TableMetadata metadata) {
        S spec = given;
        long bytes = metadata.propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, 0);
        for (TargetFileSize size : TargetFileSize.values()) {
            spec = size.bytes() == bytes && size != TargetFileSize.MB_128 ? spec.targetFileSize(size) : spec;
        }
        if (WriteMode.of(metadata) == WriteMode.COPY_ON_WRITE) {
            spec = spec.writeMode(RowLevelOperationMode.COPY_ON_WRITE);
        }
        spec = PathLayout.of(metadata) == PathLayout.FLAT ? spec : spec.hierarchicalPaths(true);
        spec = evolvesSchema(metadata) ? spec.schemaEvolution(true) : spec;
        spec = metadata.properties().containsKey(COMPACTION) ? spec.compaction(compacts(metadata)) : spec;
        for (Map.Entry<String, String> property : userProperties(metadata).entrySet()) {
            spec = spec.property(property.getKey(), property.getValue());
        }
        return spec;
    }

    /** Returns the properties that TABLE_PROPERTIES stands for. */
    static Map<String, String> userProperties(TableMetadata metadata) {
        Map<String, String> properties = new TreeMap<>(metadata.properties());
        properties.keySet().removeIf(StorageProperties::isProtected);
        NewTable.DEFAULTS.forEach(properties::remove);
        return properties;
    }

    /**
     * Returns the properties that a table has once it matches a spec. An option that means the same before and after is left as
     * it is written, so that a matching table needs no commit.
     *
     * @param shared whether other engines and their catalog set properties too, which then stay
     */
    static Map<String, String> conformed(TableMetadata metadata, StoredTableSpec<?> spec, boolean shared) {
        Map<String, String> given = of(spec);
        Map<String, String> before = of(describe(TableSpec.named("before"), metadata));
        Map<String, String> defaults = new HashMap<>(NewTable.DEFAULTS);
        defaults.putAll(of(TargetFileSize.MB_128));

        Map<String, String> properties = new HashMap<>(metadata.properties());
        before.keySet().stream()
                .filter(key -> !given.containsKey(key) && (!shared || isProtected(key)))
                .forEach(key -> properties.compute(key, (unused, old) -> defaults.get(key)));
        defaults.putAll(Map.of(EVOLUTION, "false", PathLayout.PROPERTY, PathLayout.FLAT.name()));
        given.forEach((key, value) -> {
            if (!value.equals(before.getOrDefault(key, properties.getOrDefault(key, defaults.get(key))))) {
                properties.put(key, value);
            }
        });
        return properties;
    }
}
