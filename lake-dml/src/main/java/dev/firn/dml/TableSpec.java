package dev.firn.dml;

import dev.firn.api.ColumnSpec;
import dev.firn.api.Name;
import dev.firn.api.spi.JavaColumns;
import dev.firn.api.spi.Lists;
import dev.firn.api.spi.annotation.Internal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A table whose rows statements and jobs write. Its columns are listed, or come from a Java class, a query, another table or a
 * template. A spec with a {@link #catalogTable} or a {@link #metadataFile} has none: it registers an externally managed table
 * that exists already.
 *
 * <pre>{@code
 * TableSpec.named("orders").columnsOf(Order.class).primaryKey("id").volume("lake").partitionBy(day("placed_at"))
 * }</pre>
 */
public final class TableSpec extends StoredTableSpec<TableSpec> {
    private static final Key<List<ColumnSpec>> INFERRED = new Key<>("inferred");
    private static final Key<List<String>> PRIMARY_KEY = new Key<>("primaryKey");
    private static final Key<Boolean> DROP_UNLISTED = new Key<>("dropUnlistedColumns");
    private static final Key<String> QUERY = new Key<>("query");
    private static final Key<Name> LIKE = new Key<>("like");
    private static final Key<String> TEMPLATE = new Key<>("template");
    private static final Key<String> CATALOG_NAMESPACE = new Key<>("catalogNamespace");
    private static final Key<String> CATALOG_TABLE = new Key<>("catalogTable");
    private static final Key<String> METADATA_FILE = new Key<>("metadataFile");
    private static final Key<Boolean> AUTO_REFRESH = new Key<>("autoRefresh");

    private TableSpec(Values values) {
        super(values, TableSpec::new);
    }

    /** Starts the spec of a table. */
    public static TableSpec named(String name) {
        return new TableSpec(Values.named(Name.parse(name)));
    }

    /**
     * Adds a column for each property of a record or bean that has none yet: {@code PLACED_AT} for {@code placedAt}, and NOT
     * NULL for a primitive. To choose a column's type, default or comment, give it with {@link #column} too, before or after.
     *
     * <p>A class says less than a table does. So {@code createOrAlter} adds such a column as nullable, and of one that exists
     * it changes only a type that has become too narrow, as when an {@code int} has become a {@code long}.
     */
    public TableSpec columnsOf(Class<?> type) {
        Set<String> given = Set.copyOf(columns().stream().map(ColumnSpec::name).toList());
        List<ColumnSpec> added = JavaColumns.of(type).stream()
                .filter(property -> !given.contains(property.name()))
                .map(property -> {
                    ColumnSpec column = ColumnSpec.exactly(property.name()).type(property.type());
                    return property.nullable() ? column : column.notNull();
                })
                .toList();
        return columns(Lists.concat(columns(), added)).withList(INFERRED, Lists.concat(inferred(), added));
    }

    private List<ColumnSpec> inferred() {
        return get(INFERRED).orElse(List.of());
    }

    /** Tells whether one of the {@link #columns} is the very one that {@link #columnsOf} made, and was not given since. */
    @Internal
    @SuppressWarnings("ReferenceEquality")
    public boolean isInferred(ColumnSpec column) {
        return inferred().stream().anyMatch(made -> made == column);
    }

    /** Returns the columns of the primary key, named as they are stored. */
    public List<String> primaryKey() {
        return get(PRIMARY_KEY).orElse(List.of());
    }

    /** Sets the primary key. Its columns become NOT NULL and Iceberg's identifier fields; uniqueness is not enforced. */
    public TableSpec primaryKey(String... columns) {
        return primaryKey(List.of(columns));
    }

    /** Sets the primary key, or with no columns takes it away. */
    public TableSpec primaryKey(List<String> columns) {
        return withList(PRIMARY_KEY, columns.stream().map(ColumnSpec::nameOf).toList());
    }

    /** Tells whether {@code createOrAlter} drops the columns that this spec does not list. */
    public boolean dropUnlistedColumns() {
        return get(DROP_UNLISTED).isPresent();
    }

    /**
     * Lets {@code createOrAlter} drop the columns that this spec does not list, with their values. By default they stay, since
     * schema evolution or a newer version of the job may have added them.
     */
    public TableSpec dropUnlistedColumns(boolean drop) {
        return with(DROP_UNLISTED, drop ? true : null);
    }

    /** Returns the query that fills the new table. */
    public Optional<String> query() {
        return get(QUERY);
    }

    /** Fills the new table with the rows of a query, which also gives the columns unless they are listed. */
    public TableSpec query(String sql) {
        return with(QUERY, Objects.requireNonNull(sql));
    }

    /** Returns the table whose columns the new one takes. */
    public Optional<Name> like() {
        return get(LIKE);
    }

    /** Gives the new table the columns, defaults, primary key, clustering key and format version of another. */
    public TableSpec like(String table) {
        return with(LIKE, Name.parse(table));
    }

    /** Returns the SQL of the template. */
    public Optional<String> template() {
        return get(TEMPLATE);
    }

    /**
     * Takes the columns from a query or expression whose value is an array of objects with COLUMN_NAME, TYPE and NULLABLE, such
     * as {@code SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*)) FROM TABLE(INFER_SCHEMA(...))}.
     */
    public TableSpec template(String sql) {
        return with(TEMPLATE, Objects.requireNonNull(sql));
    }

    /** Returns the table's name in its external catalog. */
    public Optional<String> catalogTable() {
        return get(CATALOG_TABLE);
    }

    /** Registers the table that has exactly this name in the {@link #catalog}, which may be a REST, Glue or folder catalog. */
    public TableSpec catalogTable(String name) {
        return with(CATALOG_TABLE, Objects.requireNonNull(name));
    }

    /** Returns the namespace of the {@link #catalogTable}. */
    public Optional<String> catalogNamespace() {
        return get(CATALOG_NAMESPACE);
    }

    /** Sets the namespace of the {@link #catalogTable}, with dots between its levels. By default it is the integration's. */
    public TableSpec catalogNamespace(String namespace) {
        return with(CATALOG_NAMESPACE, Objects.requireNonNull(namespace));
    }

    /** Returns the path of the metadata file. */
    public Optional<String> metadataFile() {
        return get(METADATA_FILE);
    }

    /** Registers a read-only table by the path of a metadata file in the {@link #volume}. It needs a {@link #catalog} too. */
    public TableSpec metadataFile(String path) {
        return with(METADATA_FILE, Objects.requireNonNull(path));
    }

    /** Tells whether the scheduler follows an externally managed table. */
    public boolean autoRefresh() {
        return get(AUTO_REFRESH).isPresent();
    }

    /** Has the scheduler move a table that is given by a {@link #metadataFile} to the newest such file. */
    public TableSpec autoRefresh(boolean on) {
        return with(AUTO_REFRESH, on ? true : null);
    }
}
