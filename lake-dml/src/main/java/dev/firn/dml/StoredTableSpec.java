package dev.firn.dml;

import dev.firn.api.ColumnSpec;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.annotation.Internal;
import dev.firn.statement.InheritingSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.RowLevelOperationMode;

/**
 * What tables and dynamic tables have in common: their columns, and where and how the Iceberg table that holds their rows is
 * stored. A method that reads an option returns nothing if the option is left at its default.
 *
 * @param <S> the class of the spec itself
 */
public abstract class StoredTableSpec<S extends StoredTableSpec<S>> extends InheritingSpec<S> {
    private static final Key<List<ColumnSpec>> COLUMNS = new Key<>("columns");
    private static final Key<Boolean> ICEBERG = new Key<>("iceberg");
    private static final Key<Name> VOLUME = new Key<>("volume");
    private static final Key<String> BASE_LOCATION = new Key<>("baseLocation");
    private static final Key<Name> CATALOG = new Key<>("catalog");
    private static final Key<List<ColumnTransform>> PARTITION_BY = new Key<>("partitionBy");
    private static final Key<List<ColumnTransform>> CLUSTER_BY = new Key<>("clusterBy");
    private static final Key<Integer> ICEBERG_VERSION = new Key<>("icebergVersion");
    private static final Key<Boolean> HIERARCHICAL_PATHS = new Key<>("hierarchicalPaths");
    private static final Key<TargetFileSize> TARGET_FILE_SIZE = new Key<>("targetFileSize");
    private static final Key<RowLevelOperationMode> WRITE_MODE = new Key<>("writeMode");
    private static final Key<Boolean> COMPACTION = new Key<>("compaction");
    private static final Key<Boolean> SCHEMA_EVOLUTION = new Key<>("schemaEvolution");
    private static final Key<Map<String, String>> PROPERTIES = new Key<>("properties");

    @Internal
    protected StoredTableSpec(Values values, Function<Values, S> constructor) {
        super(values, constructor);
    }

    /** Returns the columns, or none if something else, such as a query, gives them. */
    public final List<ColumnSpec> columns() {
        return get(COLUMNS).orElse(List.of());
    }

    /** Sets all the columns. */
    public final S columns(List<ColumnSpec> columns) {
        return withList(COLUMNS, columns);
    }

    /** Adds a nullable column, as {@link #column(ColumnSpec)} does. */
    public final S column(String name, SqlType type) {
        return column(ColumnSpec.of(name, type));
    }

    /** Adds a column after the others, or puts it in place of the one that has its name. */
    public final S column(ColumnSpec column) {
        List<ColumnSpec> columns = new ArrayList<>(columns());
        int index = columns.stream().map(ColumnSpec::name).toList().indexOf(column.name());
        if (index < 0) {
            columns.add(column);
        } else {
            columns.set(index, column);
        }
        return columns(columns);
    }

    /** Tells whether the table is declared with the word ICEBERG. */
    public final Optional<Boolean> iceberg() {
        return get(ICEBERG);
    }

    /**
     * Says whether the table is declared with the word ICEBERG, which decides what INT and FLOAT mean in its SQL, which
     * privilege creates it, and whether SHOW ICEBERG TABLES lists it. It is stored as an Iceberg table either way. By default a
     * new table has the word, and an existing one stays as it is.
     */
    public final S iceberg(boolean iceberg) {
        return with(ICEBERG, iceberg);
    }

    /** Returns the external volume. */
    public final Optional<Name> volume() {
        return get(VOLUME);
    }

    /** Sets the external volume that holds the files. By default it is that of the schema or database. */
    public final S volume(String name) {
        return with(VOLUME, Name.parse(name));
    }

    /** Returns the folder in the volume. */
    public final Optional<String> baseLocation() {
        return get(BASE_LOCATION);
    }

    /** Sets the folder in the volume, which gets a random suffix. By default it is made from the table's full name. */
    public final S baseLocation(String folder) {
        return with(BASE_LOCATION, Objects.requireNonNull(folder));
    }

    /** Returns the catalog integration. */
    public final Optional<Name> catalog() {
        return get(CATALOG);
    }

    /** Names the integration of the catalog that keeps the table's metadata; {@code "snowflake"} is Firn's own catalog. */
    public final S catalog(String integration) {
        return with(CATALOG, Name.parse(integration));
    }

    /** Returns the partition terms. */
    public final List<ColumnTransform> partitionBy() {
        return get(PARTITION_BY).orElse(List.of());
    }

    /** Partitions the table by the values of columns. */
    public final S partitionBy(String... columns) {
        return partitionBy(identities(columns));
    }

    /** Partitions the table by transforms of columns, such as {@code day("placed_at")}. */
    public final S partitionBy(ColumnTransform... terms) {
        return partitionBy(List.of(terms));
    }

    /** Sets the partition terms, which may be none. A change holds for the files that are written after it. */
    public final S partitionBy(List<ColumnTransform> terms) {
        return withList(PARTITION_BY, terms);
    }

    /** Returns the clustering key. */
    public final List<ColumnTransform> clusterBy() {
        return get(CLUSTER_BY).orElse(List.of());
    }

    /** Sorts each written file by columns. */
    public final S clusterBy(String... columns) {
        return clusterBy(identities(columns));
    }

    /** Sorts each written file by transforms of columns. */
    public final S clusterBy(ColumnTransform... keys) {
        return clusterBy(List.of(keys));
    }

    /** Sets the clustering key, which may be empty. Upkeep sorts the files that were written before a change. */
    public final S clusterBy(List<ColumnTransform> keys) {
        return withList(CLUSTER_BY, keys);
    }

    /** Returns Iceberg's format version. */
    public final Optional<Integer> icebergVersion() {
        return get(ICEBERG_VERSION);
    }

    /** Sets Iceberg's format version: 2, which is the default, or 3. */
    public final S icebergVersion(int version) {
        return with(ICEBERG_VERSION, version);
    }

    /** Tells whether each partition's files have a folder. */
    public final Optional<Boolean> hierarchicalPaths() {
        return get(HIERARCHICAL_PATHS);
    }

    /** Puts each partition's files in folders named {@code field=value}. By default all files are in one folder. */
    public final S hierarchicalPaths(boolean on) {
        return with(HIERARCHICAL_PATHS, on);
    }

    /** Returns the target size of data files. */
    public final Optional<TargetFileSize> targetFileSize() {
        return get(TARGET_FILE_SIZE);
    }

    /** Sets the target size of data files. */
    public final S targetFileSize(TargetFileSize size) {
        return with(TARGET_FILE_SIZE, Objects.requireNonNull(size));
    }

    /** Returns how rows are deleted and updated. */
    public final Optional<RowLevelOperationMode> writeMode() {
        return get(WRITE_MODE);
    }

    /** Sets how rows are deleted and updated. The default is merge-on-read. */
    public final S writeMode(RowLevelOperationMode mode) {
        return with(WRITE_MODE, Objects.requireNonNull(mode));
    }

    /** Tells whether routine upkeep compacts the table. */
    public final Optional<Boolean> compaction() {
        return get(COMPACTION);
    }

    /** Says whether routine upkeep compacts the table. By default it compacts all but externally managed tables. */
    public final S compaction(boolean on) {
        return with(COMPACTION, on);
    }

    /** Tells whether loads and appends may add columns. */
    public final Optional<Boolean> schemaEvolution() {
        return get(SCHEMA_EVOLUTION);
    }

    /** Lets loads and appends add the columns that their data has and the table lacks. It is off by default. */
    public final S schemaEvolution(boolean on) {
        return with(SCHEMA_EVOLUTION, on);
    }

    /** Returns the Iceberg table properties that no other option stands for, in the order of their keys. */
    public final Map<String, String> properties() {
        return get(PROPERTIES).orElse(Map.of());
    }

    /** Sets an Iceberg table property. Those that Firn manages itself are refused when the spec is used. */
    public final S property(String key, String value) {
        Map<String, String> properties = new TreeMap<>(properties());
        properties.put(key, Objects.requireNonNull(value));
        return with(PROPERTIES, Collections.unmodifiableMap(properties));
    }

    final <T> S withList(Key<List<T>> key, List<T> list) {
        return with(key, list.isEmpty() ? null : List.copyOf(list));
    }

    private static List<ColumnTransform> identities(String... columns) {
        return Stream.of(columns).map(ColumnTransform::identity).toList();
    }
}
