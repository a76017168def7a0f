package dev.firn.dml.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.dml.ColumnTransform;
import dev.firn.dml.StoredTableSpec;
import dev.firn.dml.TargetFileSize;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.SourceMap;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;

/**
 * Where and how the Iceberg table of one object is stored, in the terms of a {@link StoredTableSpec}. Its changes are staged in
 * the statement's transaction, and none is staged if the table is so already.
 */
public final class TableStorage {
    private final CatalogObject<?> owner;
    private final StatementContext context;

    public TableStorage(CatalogObject<?> owner, StatementContext context) {
        this.owner = owner;
        this.context = context;
    }

    /** Checks a spec's options, and returns the layout of a new table that has them. */
    public static TableLayout layout(StoredTableSpec<?> spec, SourceMap source, StatementContext context) {
        spec.properties().forEach((key, value) -> StorageProperties.check(key, value, source::invalid));
        int version = spec.icebergVersion().orElse(2);
        if (version != 2 && version != 3) {
            throw source.invalid("ICEBERG_VERSION", "must be a whole number from 2 to 3");
        }
        Map<String, String> properties = new HashMap<>(StorageProperties.of(TargetFileSize.MB_128));
        properties.putAll(StorageProperties.of(spec));
        return new TableLayout(
                volume(spec, source, context),
                spec.baseLocation(),
                version,
                terms(spec.partitionBy()),
                sortTerms(spec.clusterBy()),
                properties,
                catalog(spec, source, context));
    }

    /** Returns the volume that a spec names, if the session may use it. */
    public static Optional<Name> volume(StoredTableSpec<?> spec, SourceMap source, StatementContext context) {
        return resolve(
                spec.volume(),
                source.option("EXTERNAL_VOLUME"),
                name -> context.require(Kinds.EXTERNAL_VOLUME, name).name());
    }

    /** Returns the catalog integration that a spec names, if the session may use it. */
    public static Optional<Name> catalog(StoredTableSpec<?> spec, SourceMap source, StatementContext context) {
        return resolve(spec.catalog(), source.option("CATALOG"), name -> ParameterValues.catalog(name, context));
    }

    private static Optional<Name> resolve(Optional<Name> name, Position position, Function<Name, Name> lookup) {
        return position.locate(() -> name.map(lookup));
    }

    /** Returns a sentence, with a space before it, for each column whose type may surprise. */
    public static String warnings(List<TableColumn> columns) {
        StringBuilder warnings = new StringBuilder();
        for (TableColumn column : columns) {
            String name = Name.quote(column.name());
            if (column.type().kind() == SqlType.Kind.TIME) {
                warnings.append(" Warning: Spark cannot query a table with a TIME column, such as " + name + ".");
            } else if (column.type().kind() == SqlType.Kind.TIMESTAMP_TZ) {
                warnings.append(" Warning: " + name + " keeps the instant of each value, and not its offset.");
            }
        }
        return warnings.toString();
    }

    /** Returns the spec with those of the table's options that are not at their defaults. It does not set the columns. */
    public <S extends StoredTableSpec<S>> S describe(S given) {
        IcebergTable table = table();
        TableMetadata metadata = table.metadata();
        S spec = StorageProperties.describe(given, metadata)
                .partitionBy(partitioning(metadata))
                .clusterBy(clustering(metadata));
        spec = metadata.formatVersion() == 2 ? spec : spec.icebergVersion(metadata.formatVersion());
        Name volume = table.volumeName();
        if (table.origin().isPresent()) {
            return spec;
        } else if (!volume.equals(Kinds.DEFAULT_VOLUME)) {
            return spec.volume(volume.toString()).baseLocation(withoutSuffix(table.baseLocation()));
        }
        return volume.equals(Name.parse(InheritedParameter.of(ObjectParameter.EXTERNAL_VOLUME, owner, context.objects())
                        .value()))
                ? spec
                : spec.volume(volume.toString());
    }

    /**
     * Makes the files to come be laid out as those of a new table with this spec would be. It refuses another volume, folder,
     * catalog or format version.
     *
     * @param changeColumns runs once the old clustering key is gone, and before the new key and partitioning are set
     * @return whether anything was staged, also by {@code changeColumns}
     */
    public boolean conform(StoredTableSpec<?> spec, SourceMap source, Runnable changeColumns) {
        IcebergTable before = table();
        requireSamePlace(spec, source, before);
        spec.properties().forEach((key, value) -> {
            if (!value.equals(before.metadata().properties().get(key))) {
                StorageProperties.check(key, value, source::invalid);
            }
        });
        if (!clustering(before.metadata()).equals(spec.clusterBy())) {
            clusterBy(List.of());
        }
        changeColumns.run();
        clusterBy(spec.clusterBy());
        partitionBy(spec.partitionBy());
        setProperties(StorageProperties.conformed(
                table().metadata(), spec, before.origin().isPresent()));
        return table().changes().size() > before.changes().size();
    }

    private void requireSamePlace(StoredTableSpec<?> spec, SourceMap source, IcebergTable table) {
        Name catalog = table.origin().map(TableOrigin::integration).orElse(CatalogIntegration.OWN);
        if (!volume(spec, source, context).orElse(table.volumeName()).equals(table.volumeName())) {
            throw fixed("EXTERNAL_VOLUME");
        } else if (spec.baseLocation()
                .map(NewTable::checked)
                .filter(base -> !base.isEmpty() && !liesIn(table, base))
                .isPresent()) {
            throw fixed("BASE_LOCATION");
        } else if (!catalog(spec, source, context).orElse(catalog).equals(catalog)) {
            throw fixed("CATALOG");
        } else if (spec.icebergVersion().orElse(2) != table.metadata().formatVersion()) {
            throw fixed("ICEBERG_VERSION");
        }
    }

    /** Only its metadata says where a table in an external catalog is. */
    private static boolean liesIn(IcebergTable table, String base) {
        return table.origin().isPresent()
                ? withoutSuffix(table.metadata().location()).endsWith("/" + base)
                : withoutSuffix(table.baseLocation()).equals(base);
    }

    /** Takes off the random suffix that the folder of each new table gets. */
    private static String withoutSuffix(String folder) {
        return folder.replaceFirst("\\.\\p{XDigit}{8}$", "");
    }

    private FirnException fixed(String option) {
        return ErrorCode.INVALID_OPTION
                .error("The " + option + " of " + owner.name() + " cannot be changed")
                .on(owner.name())
                .withRemedy("Use CREATE OR REPLACE.");
    }

    public static List<ColumnTransform> partitioning(TableMetadata metadata) {
        return transforms(new TablePartitioning(metadata).partitioning());
    }

    public static List<ColumnTransform> clustering(TableMetadata metadata) {
        return transforms(new TablePartitioning(metadata).sorting());
    }

    /** Partitions the files to come by these terms. Iceberg keeps the order of the terms that stay. */
    public void partitionBy(List<ColumnTransform> terms) {
        TableMetadata metadata = table().metadata();
        List<ColumnTransform> now = partitioning(metadata);
        if (now.size() != terms.size() || !terms.containsAll(now)) {
            stage(new TablePartitioning(metadata).partitionedBy(terms(terms)));
        }
    }

    /** Sorts the files to come by these keys, which may be none. */
    public void clusterBy(List<ColumnTransform> keys) {
        TableMetadata metadata = table().metadata();
        if (!clustering(metadata).equals(keys)) {
            stage(new TablePartitioning(metadata).sortedBy(sortTerms(keys)));
        }
    }

    /** Tells other engines the retention that is set on the table itself. */
    public void publishRetention(Traits traits) {
        Map<String, String> properties = new HashMap<>(table().metadata().properties());
        properties.compute(
                TableProperties.MAX_SNAPSHOT_AGE_MS,
                (key, old) -> traits.parameter(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS)
                        .map(days -> String.valueOf(
                                Duration.ofDays(Long.parseLong(days)).toMillis()))
                        .orElse(null));
        setProperties(properties);
    }

    /** Sets the properties and the clustering key that a spec gives, and leaves the others. */
    void set(StoredTableSpec<?> changes) {
        Map<String, String> given = StorageProperties.of(changes);
        if (!given.isEmpty()) {
            Map<String, String> properties = new HashMap<>(table().metadata().properties());
            properties.putAll(given);
            setProperties(properties);
        }
        if (!changes.clusterBy().isEmpty()) {
            clusterBy(changes.clusterBy());
        }
    }

    void removeUserProperties() {
        remove(StorageProperties.userProperties(table().metadata())::containsKey);
    }

    void remove(Predicate<String> keys) {
        Map<String, String> properties = new HashMap<>(table().metadata().properties());
        properties.keySet().removeIf(keys);
        setProperties(properties);
    }

    private void setProperties(Map<String, String> wanted) {
        Map<String, String> now = table().metadata().properties();
        Set<String> removed = new HashSet<>(now.keySet());
        removed.removeAll(wanted.keySet());
        Map<String, String> changed = new HashMap<>(wanted);
        now.forEach(changed::remove);
        if (!removed.isEmpty() || !changed.isEmpty()) {
            stage(table -> {
                TableOperations operations = ((HasTableOperations) table).operations();
                TableMetadata base = operations.current();
                operations.commit(
                        base,
                        TableMetadata.buildFrom(base)
                                .removeProperties(removed)
                                .setProperties(changed)
                                .build());
            });
        }
    }

    private void stage(TableChange change) {
        context.transaction().tables().change(table(), change);
    }

    /** Returns the table with the changes that are staged so far. */
    public IcebergTable table() {
        return context.transaction().tables().load(owner);
    }

    private static List<PartitionTerm> sortTerms(List<ColumnTransform> keys) {
        for (ColumnTransform key : keys) {
            if (key.kind() == ColumnTransform.Kind.BUCKET) {
                throw TransformSql.unsupportedKey(TransformSql.clusteringText(List.of(key)));
            }
        }
        return terms(keys);
    }

    private static List<PartitionTerm> terms(List<ColumnTransform> transforms) {
        return transforms.stream()
                .map(each -> new PartitionTerm(
                        PartitionTerm.Transform.valueOf(each.kind().name()), each.column(), each.argument()))
                .toList();
    }

    private static List<ColumnTransform> transforms(List<PartitionTerm> terms) {
        return terms.stream()
                .map(each -> new ColumnTransform(
                        ColumnTransform.Kind.valueOf(each.transform().name()), each.column(), each.argument()))
                .toList();
    }
}
