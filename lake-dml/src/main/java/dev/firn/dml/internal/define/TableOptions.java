package dev.firn.dml.internal.define;

import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.NumericProperties;
import dev.firn.engine.spi.iceberg.PathLayout;
import dev.firn.engine.spi.iceberg.WriteMode;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;

/** The options of a table that are kept as Iceberg table properties, and that ALTER can set and unset. */
public final class TableOptions {
    private static final String FILE_SIZE = "TARGET_FILE_SIZE";
    private static final String WRITE_MODE = "ICEBERG_MERGE_ON_READ_BEHAVIOR";
    private static final String EVOLUTION = "ENABLE_SCHEMA_EVOLUTION";
    private static final String COMPACTION = "ENABLE_DATA_COMPACTION";
    private static final String PROPERTIES = "TABLE_PROPERTIES";
    private static final String SERIALIZATION = "STORAGE_SERIALIZATION_POLICY";
    private static final String TRACKING = "CHANGE_TRACKING";
    private static final String EVOLUTION_KEY = "firn.schema-evolution";
    private static final String COMPACTION_KEY = "firn.compaction";

    private static final Map<String, Integer> FILE_MEGABYTES =
            Map.of("AUTO", 128, "16MB", 16, "32MB", 32, "64MB", 64, "128MB", 128);

    /** Firn's own keys, and those that would move files, let another engine delete them, or contradict an option. */
    private static final Pattern PROTECTED = Pattern.compile(
            "(firn|gc|history|encryption|schema|compatibility)\\..*"
                    + "|write\\.(.*\\.path|location-provider.*|object-storage.*|wap.*|(delete|update|merge)\\.mode"
                    + "|target-file-size-bytes|metadata\\.(compression-codec|delete-after-commit.*))",
            Pattern.DOTALL);

    private enum MergeOnRead {
        AUTO,
        ENABLED,
        DISABLED
    }

    /** Files are always written so that other engines can read them, which satisfies both. */
    private enum Serialization {
        OPTIMIZED,
        COMPATIBLE
    }

    private TableOptions() {}

    /** Tells whether a load may add columns to the table. */
    public static boolean evolvesSchema(TableMetadata metadata) {
        return metadata.propertyAsBoolean(EVOLUTION_KEY, false);
    }

    /** Tells whether upkeep compacts the table unasked. */
    public static boolean compacts(TableMetadata metadata) {
        return metadata.propertyAsBoolean(COMPACTION_KEY, true);
    }

    /** Tells whether ENABLE_DATA_COMPACTION = TRUE was given, and is not merely the default. */
    public static boolean asksForCompaction(TableMetadata metadata) {
        return metadata.propertyAsBoolean(COMPACTION_KEY, false);
    }

    /** Returns the properties that the options set. The caller reads the other options, and finishes. */
    static Map<String, String> read(Options options) {
        Map<String, String> properties = new HashMap<>();
        options.keyword(FILE_SIZE).ifPresent(size -> {
            Integer megabytes = FILE_MEGABYTES.get(size);
            if (megabytes == null) {
                throw options.invalid(FILE_SIZE, "must be 'AUTO', '16MB', '32MB', '64MB' or '128MB'");
            }
            properties.putAll(fileSize(megabytes));
        });
        options.choice(WRITE_MODE, MergeOnRead.class)
                .map(choice -> choice == MergeOnRead.DISABLED ? WriteMode.COPY_ON_WRITE : WriteMode.MERGE_ON_READ)
                .ifPresent(mode -> properties.putAll(mode.properties()));
        options.flag(EVOLUTION).ifPresent(on -> properties.put(EVOLUTION_KEY, on.toString()));
        options.flag(COMPACTION).ifPresent(on -> properties.put(COMPACTION_KEY, on.toString()));
        options.group(PROPERTIES)
                .ifPresent(given -> given.remaining().forEach(key -> properties.put(key, value(given, key))));
        options.choice(SERIALIZATION, Serialization.class);
        // Every change of every table can be read back from its snapshots.
        options.flag(TRACKING);
        return properties;
    }

    static Map<String, String> defaultFileSize() {
        return fileSize(128);
    }

    private static Map<String, String> fileSize(int megabytes) {
        return Map.of(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, String.valueOf((long) megabytes << 20));
    }

    private static String value(Options given, String key) {
        if (isProtected(key)) {
            throw given.invalid(key, "is a table property that Firn manages itself");
        }
        String value = given.text(key).orElseThrow();
        if (!NumericProperties.allow(key, value)) {
            throw given.invalid(key, NumericProperties.RULE);
        }
        return value;
    }

    private static boolean isProtected(String key) {
        return PROTECTED.matcher(key).matches() || TableProperties.RESERVED_PROPERTIES.contains(key);
    }

    /** Returns the change that puts an option back to its default, if it is one of these. */
    static Optional<TableChange> unset(String option, TableMetadata metadata) {
        return switch (option) {
            case FILE_SIZE -> Optional.of(change(defaultFileSize(), Set.of()));
            case WRITE_MODE -> Optional.of(change(WriteMode.MERGE_ON_READ.properties(), Set.of()));
            case EVOLUTION -> Optional.of(change(Map.of(), Set.of(EVOLUTION_KEY)));
            case COMPACTION -> Optional.of(change(Map.of(), Set.of(COMPACTION_KEY)));
            case PROPERTIES ->
                Optional.of(change(Map.of(), userProperties(metadata).keySet()));
            case SERIALIZATION, TRACKING -> Optional.of(change(Map.of(), Set.of()));
            default -> Optional.empty();
        };
    }

    /** Returns the change that tells other engines the retention that is set on the table itself. */
    static TableChange retention(Traits traits) {
        String key = TableProperties.MAX_SNAPSHOT_AGE_MS;
        return traits.parameter(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS)
                .map(days -> change(
                        Map.of(
                                key,
                                String.valueOf(
                                        Duration.ofDays(Long.parseLong(days)).toMillis())),
                        Set.of()))
                .orElse(change(Map.of(), Set.of(key)));
    }

    static TableChange change(Map<String, String> set, Set<String> removed) {
        return table -> {
            TableOperations operations = ((HasTableOperations) table).operations();
            TableMetadata base = operations.current();
            operations.commit(
                    base,
                    TableMetadata.buildFrom(base)
                            .removeProperties(removed)
                            .setProperties(set)
                            .build());
        };
    }

    /** Returns the keys of the properties that a table has only if an option gives them. */
    static Set<String> given(TableMetadata metadata) {
        Set<String> keys = new HashSet<>(userProperties(metadata).keySet());
        keys.addAll(List.of(EVOLUTION_KEY, COMPACTION_KEY, PathLayout.PROPERTY));
        return keys;
    }

    private static Map<String, String> userProperties(TableMetadata metadata) {
        Map<String, String> properties = new TreeMap<>(metadata.properties());
        properties.keySet().removeIf(TableOptions::isProtected);
        properties.remove(TableProperties.PARQUET_COMPRESSION, "snappy");
        return properties;
    }

    /** Returns the options that differ from their defaults, as CREATE takes them. */
    static List<String> clauses(TableMetadata metadata) {
        List<String> clauses = new ArrayList<>();
        long megabytes = metadata.propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, 0) >> 20;
        if (megabytes < 128 && FILE_MEGABYTES.containsKey(megabytes + "MB")) {
            clauses.add(FILE_SIZE + " = '" + megabytes + "MB'");
        }
        if (WriteMode.of(metadata) == WriteMode.COPY_ON_WRITE) {
            clauses.add(WRITE_MODE + " = 'DISABLED'");
        }
        if (evolvesSchema(metadata)) {
            clauses.add(EVOLUTION + " = TRUE");
        }
        if (!compacts(metadata)) {
            clauses.add(COMPACTION + " = FALSE");
        }
        Map<String, String> properties = userProperties(metadata);
        if (!properties.isEmpty()) {
            clauses.add(properties.entrySet().stream()
                    .map(each -> Spelling.string(each.getKey()) + " = " + Spelling.string(each.getValue()))
                    .collect(Collectors.joining(", ", PROPERTIES + " = (", ")")));
        }
        return clauses;
    }
}
