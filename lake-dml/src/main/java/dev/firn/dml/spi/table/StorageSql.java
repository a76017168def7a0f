package dev.firn.dml.spi.table;

import dev.firn.api.Position;
import dev.firn.dml.ColumnTransform;
import dev.firn.dml.StoredTableSpec;
import dev.firn.dml.TableSpec;
import dev.firn.dml.TargetFileSize;
import dev.firn.engine.spi.iceberg.PathLayout;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.ddl.DdlWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.RowLevelOperationMode;

/**
 * Reads and writes the options of a {@link StoredTableSpec} as SQL. The columns, the word ICEBERG, the comment and the inherited
 * parameters are left to the caller, which also finishes the options.
 */
public final class StorageSql {
    private static final String FILE_SIZE = "TARGET_FILE_SIZE";
    private static final String WRITE_MODE = "ICEBERG_MERGE_ON_READ_BEHAVIOR";
    private static final String EVOLUTION = "ENABLE_SCHEMA_EVOLUTION";
    private static final String COMPACTION = "ENABLE_DATA_COMPACTION";
    private static final String PROPERTIES = "TABLE_PROPERTIES";
    private static final String SERIALIZATION = "STORAGE_SERIALIZATION_POLICY";
    private static final String TRACKING = "CHANGE_TRACKING";

    private enum MergeOnRead {
        AUTO,
        ENABLED,
        DISABLED
    }

    /** Files are always written so that other engines can read them, which satisfies both policies. */
    private enum Serialization {
        OPTIMIZED,
        COMPATIBLE
    }

    private StorageSql() {}

    /** Returns the spec with the options that CREATE gives. */
    public static <S extends StoredTableSpec<S>> S read(S given, Options options) {
        S spec = name(options, "CATALOG").map(given::catalog).orElse(given);
        spec = readAlterable(spec, options);
        spec = options.choice("PATH_LAYOUT", PathLayout.class)
                .map(layout -> layout == PathLayout.HIERARCHICAL)
                .map(spec::hierarchicalPaths)
                .orElse(spec);
        spec = name(options, "EXTERNAL_VOLUME").map(spec::volume).orElse(spec);
        spec = options.text("BASE_LOCATION").map(spec::baseLocation).orElse(spec);
        spec = options.integer("ICEBERG_VERSION", 2, 3)
                .map(spec::icebergVersion)
                .orElse(spec);
        return spec.partitionBy(
                partitionTerms(options.expressions("PARTITION BY").orElse(List.of())));
    }

    /** Returns the name that an option gives, as a spec takes it. */
    public static Optional<String> name(Options options, String option) {
        return options.name(option).map(given -> given.name().toString());
    }

    public static List<ColumnTransform> partitionTerms(List<Fragment<Node>> terms) {
        return terms.stream().map(TransformSql::partitionTerm).toList();
    }

    /** Reads the options that ALTER can set too. */
    private static <S extends StoredTableSpec<S>> S readAlterable(S given, Options options) {
        S spec = options.keyword(FILE_SIZE)
                .map(size -> given.targetFileSize(fileSize(size, options)))
                .orElse(given);
        spec = options.choice(WRITE_MODE, MergeOnRead.class)
                .map(choice -> choice == MergeOnRead.DISABLED
                        ? RowLevelOperationMode.COPY_ON_WRITE
                        : RowLevelOperationMode.MERGE_ON_READ)
                .map(spec::writeMode)
                .orElse(spec);
        spec = options.flag(EVOLUTION).map(spec::schemaEvolution).orElse(spec);
        spec = options.flag(COMPACTION).map(spec::compaction).orElse(spec);
        Options properties = options.group(PROPERTIES).orElseGet(() -> new Options(List.of(), Position.NONE));
        for (String key : properties.remaining()) {
            String value = properties.text(key).orElseThrow();
            StorageProperties.check(key, value, properties::invalid);
            spec = spec.property(key, value);
        }
        options.choice(SERIALIZATION, Serialization.class);
        // Every change of every table can be read back from its snapshots.
        options.flag(TRACKING);
        return spec.clusterBy(options.expressions("CLUSTER BY").orElse(List.of()).stream()
                .map(TransformSql::clusteringKey)
                .toList());
    }

    private static TargetFileSize fileSize(String size, Options options) {
        return switch (size) {
            case "AUTO", "128MB" -> TargetFileSize.MB_128;
            case "64MB" -> TargetFileSize.MB_64;
            case "32MB" -> TargetFileSize.MB_32;
            case "16MB" -> TargetFileSize.MB_16;
            default -> throw options.invalid(FILE_SIZE, "must be 'AUTO', '16MB', '32MB', '64MB' or '128MB'");
        };
    }

    /** Carries out the part of ALTER ... SET and ALTER ... CLUSTER BY that concerns storage. */
    public static void set(Options options, TableStorage storage) {
        storage.set(readAlterable(TableSpec.named("changes"), options));
    }

    /** Carries out ALTER ... UNSET of one option, and tells whether the option concerns storage. */
    public static boolean unset(String option, TableStorage storage) {
        switch (option) {
            case FILE_SIZE -> storage.set(TableSpec.named("changes").targetFileSize(TargetFileSize.MB_128));
            case WRITE_MODE -> storage.set(TableSpec.named("changes").writeMode(RowLevelOperationMode.MERGE_ON_READ));
            case EVOLUTION -> storage.remove(StorageProperties.EVOLUTION::equals);
            case COMPACTION -> storage.remove(StorageProperties.COMPACTION::equals);
            case PROPERTIES -> storage.removeUserProperties();
            default -> {
                return option.equals(SERIALIZATION) || option.equals(TRACKING);
            }
        }
        return true;
    }

    /** Returns the names of the options that the spec sets. */
    public static Set<String> given(StoredTableSpec<?> spec) {
        return values(spec).keySet();
    }

    /** Writes the options that the spec sets. */
    public static void write(StoredTableSpec<?> spec, DdlWriter ddl) {
        values(spec).forEach((name, value) -> {
            if (name.endsWith(" BY")) {
                ddl.clause(name + " (" + value + ")");
            } else {
                ddl.option(name, value);
            }
        });
    }

    private static Map<String, Object> values(StoredTableSpec<?> spec) {
        Map<String, Object> values = new LinkedHashMap<>();
        if (!spec.partitionBy().isEmpty()) {
            values.put("PARTITION BY", TransformSql.partitionText(spec.partitionBy()));
        }
        if (!spec.clusterBy().isEmpty()) {
            values.put("CLUSTER BY", TransformSql.clusteringText(spec.clusterBy()));
        }
        spec.volume().ifPresent(name -> values.put("EXTERNAL_VOLUME", name.toString()));
        spec.catalog().ifPresent(name -> values.put("CATALOG", name.toString()));
        spec.baseLocation().ifPresent(folder -> values.put("BASE_LOCATION", folder));
        spec.icebergVersion().ifPresent(version -> values.put("ICEBERG_VERSION", version));
        spec.hierarchicalPaths()
                .ifPresent(on -> values.put("PATH_LAYOUT", on ? PathLayout.HIERARCHICAL : PathLayout.FLAT));
        spec.targetFileSize().ifPresent(size -> values.put(FILE_SIZE, (size.bytes() >> 20) + "MB"));
        spec.writeMode()
                .ifPresent(mode ->
                        values.put(WRITE_MODE, mode == RowLevelOperationMode.COPY_ON_WRITE ? "DISABLED" : "AUTO"));
        spec.schemaEvolution().ifPresent(on -> values.put(EVOLUTION, on));
        spec.compaction().ifPresent(on -> values.put(COMPACTION, on));
        if (!spec.properties().isEmpty()) {
            values.put(
                    PROPERTIES,
                    DdlWriter.sql(spec.properties().entrySet().stream()
                            .map(each -> Spelling.string(each.getKey()) + " = " + Spelling.string(each.getValue()))
                            .collect(Collectors.joining(", ", "(", ")"))));
        }
        return values;
    }
}
