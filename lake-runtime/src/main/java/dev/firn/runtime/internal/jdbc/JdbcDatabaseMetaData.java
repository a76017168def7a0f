package dev.firn.runtime.internal.jdbc;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the objects that a connection may see, in the layouts that {@link DatabaseMetaData} prescribes. */
public final class JdbcDatabaseMetaData extends BaseDatabaseMetaData {
    private final JdbcConnection connection;
    private final OpenSession session;
    private final String url;

    /** @param number from 1, in its table or in its key */
    private record Column(Name table, int number, TableColumn column) {
        SqlType type() {
            return column.type();
        }
    }

    JdbcDatabaseMetaData(JdbcConnection connection, String url) {
        this.connection = connection;
        this.session = connection.session();
        this.url = url;
    }

    @Override
    boolean inTransaction() {
        return session.inTransaction();
    }

    @Override
    ResultSet empty(String columns) {
        return JdbcResultSet.empty(session, columns);
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public String getURL() {
        return url;
    }

    @Override
    public @Nullable String getUserName() {
        return session.state().environment(Instant.EPOCH).context().get("CURRENT_USER");
    }

    @Override
    public boolean supportsResultSetHoldability(int holdability) {
        return holdability == ResultSet.HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public boolean supportsResultSetType(int type) {
        return type == ResultSet.TYPE_FORWARD_ONLY;
    }

    @Override
    public boolean supportsResultSetConcurrency(int type, int concurrency) {
        return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
    }

    @Override
    public boolean supportsTransactionIsolationLevel(int level) {
        return level == Connection.TRANSACTION_READ_COMMITTED;
    }

    @Override
    public ResultSet getCatalogs() throws SQLException {
        return result(
                new Listing<CatalogObject<?>>().text("TABLE_CAT", database -> part(database, 0)),
                context -> context.objects().list(Kinds.DATABASE).stream());
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    public ResultSet getSchemas(@Nullable String database, @Nullable String schemas) throws SQLException {
        return result(
                new Listing<CatalogObject<?>>()
                        .text("TABLE_SCHEM", schema -> part(schema, 1))
                        .text("TABLE_CATALOG", schema -> part(schema, 0)),
                context -> schemas(context, database, like(schemas)));
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return result(new Listing<String>().text("TABLE_TYPE", type -> type), context -> Stream.of("TABLE", "VIEW"));
    }

    @Override
    public ResultSet getTables(
            @Nullable String database, @Nullable String schemas, @Nullable String tables, String @Nullable [] types)
            throws SQLException {
        Listing<CatalogObject<?>> listing = JdbcDatabaseMetaData.<CatalogObject<?>>named(CatalogObject::name)
                .text("TABLE_TYPE", JdbcDatabaseMetaData::type)
                .text("REMARKS", CatalogObject::comment);
        return result(
                nulls(listing, "TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION"),
                context -> tables(context, database, like(schemas), like(tables))
                        .filter(table -> types == null || List.of(types).contains(type(table)))
                        .sorted(Comparator.comparing(JdbcDatabaseMetaData::type)));
    }

    @Override
    public ResultSet getColumns(
            @Nullable String database, @Nullable String schemas, @Nullable String tables, @Nullable String columns)
            throws SQLException {
        Listing<Column> listing = named(Column::table)
                .text("COLUMN_NAME", each -> each.column().name())
                .number("DATA_TYPE", each -> JdbcTypes.code(each.type()))
                .text("TYPE_NAME", each -> JdbcTypes.name(each.type()))
                .number("COLUMN_SIZE", each -> JdbcTypes.precision(each.type()))
                .number("BUFFER_LENGTH", each -> null)
                .number("DECIMAL_DIGITS", each -> JdbcTypes.scale(each.type()))
                .number("NUM_PREC_RADIX", each -> 10)
                .number(
                        "NULLABLE",
                        each -> each.column().nullable()
                                ? DatabaseMetaData.columnNullable
                                : DatabaseMetaData.columnNoNulls)
                .text("REMARKS", each -> each.column().comment())
                .text("COLUMN_DEF", each -> each.column().defaultSql());
        listing = nulls(listing, "SQL_DATA_TYPE SQL_DATETIME_SUB CHAR_OCTET_LENGTH")
                .number("ORDINAL_POSITION", Column::number)
                .text("IS_NULLABLE", each -> each.column().nullable() ? "YES" : "NO");
        listing = nulls(listing, "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE")
                .text("IS_AUTOINCREMENT", each -> "NO")
                .text("IS_GENERATEDCOLUMN", each -> "");
        Predicate<String> wanted = like(columns);
        return result(
                listing,
                context -> tables(context, database, like(schemas), like(tables))
                        .flatMap(table -> numbered(table, columns(context, table)))
                        .filter(each -> wanted.test(each.column().name())));
    }

    @Override
    public ResultSet getPrimaryKeys(@Nullable String database, @Nullable String schema, @Nullable String table)
            throws SQLException {
        return result(
                named(Column::table)
                        .text("COLUMN_NAME", each -> each.column().name())
                        .number("KEY_SEQ", Column::number)
                        .text("PK_NAME", each -> null),
                context -> tables(context, database, exactly(schema), exactly(table))
                        .filter(found -> found.is(Kinds.TABLE))
                        .flatMap(found -> numbered(
                                found, key(context.transaction().tables().load(found))))
                        .sorted(Comparator.comparing(each -> each.column().name())));
    }

    @Override
    public ResultSet getTypeInfo() throws SQLException {
        Listing<SqlType> listing = new Listing<SqlType>()
                .text("TYPE_NAME", JdbcTypes::name)
                .number("DATA_TYPE", JdbcTypes::code)
                .number("PRECISION", JdbcTypes::precision)
                .text("LITERAL_PREFIX", type -> type.equals(SqlType.BINARY) ? "X'" : JdbcTypes.quote(type))
                .text("LITERAL_SUFFIX", JdbcTypes::quote)
                .text("CREATE_PARAMS", JdbcTypes::createParameters)
                .number("NULLABLE", type -> DatabaseMetaData.typeNullable)
                .column("CASE_SENSITIVE", SqlType.BOOLEAN, type -> JdbcTypes.javaClass(type) == String.class)
                .number("SEARCHABLE", type -> DatabaseMetaData.typeSearchable)
                .column("UNSIGNED_ATTRIBUTE", SqlType.BOOLEAN, type -> false)
                .column("FIXED_PREC_SCALE", SqlType.BOOLEAN, type -> false)
                .column("AUTO_INCREMENT", SqlType.BOOLEAN, type -> false)
                .text("LOCAL_TYPE_NAME", type -> null)
                .number("MINIMUM_SCALE", type -> 0)
                .number(
                        "MAXIMUM_SCALE",
                        type -> type.equals(SqlType.NUMBER) ? SqlType.MAX_PRECISION - 1 : JdbcTypes.scale(type));
        return result(
                nulls(listing, "SQL_DATA_TYPE SQL_DATETIME_SUB").number("NUM_PREC_RADIX", type -> 10),
                context -> JdbcTypes.DECLARABLE.stream().sorted(Comparator.comparing(JdbcTypes::code)));
    }

    /** Lists the built-in functions, which are in no database or schema. */
    @Override
    public ResultSet getFunctions(@Nullable String database, @Nullable String schemas, @Nullable String functions)
            throws SQLException {
        boolean anywhere =
                (database == null || database.isEmpty()) && like(schemas).test("");
        return result(
                nulls(new Listing<String>(), "FUNCTION_CAT FUNCTION_SCHEM")
                        .text("FUNCTION_NAME", name -> name)
                        .text("REMARKS", name -> null)
                        .number("FUNCTION_TYPE", name -> DatabaseMetaData.functionNoTable)
                        .text("SPECIFIC_NAME", name -> name),
                context -> Functions.names().stream()
                        .filter(name -> anywhere && name.matches("\\w+"))
                        .filter(like(functions))
                        .sorted());
    }

    private static Stream<? extends CatalogObject<?>> schemas(
            StatementContext context, @Nullable String database, Predicate<String> wanted) {
        return context.objects().list(Kinds.SCHEMA).stream()
                .filter(schema -> exactly(database).test(part(schema, 0)) && wanted.test(part(schema, 1)));
    }

    /** Leaves out other sessions' temporary tables, and what this session's hide. */
    private static Stream<CatalogObject<?>> tables(
            StatementContext context, @Nullable String database, Predicate<String> schemas, Predicate<String> wanted) {
        return schemas(context, database, schemas)
                .flatMap(schema -> context.objects().children(schema).stream())
                .filter(child -> child.kind().endsWith(type(child)) && wanted.test(part(child, 2)))
                .filter(child -> context.objects()
                        .findAny(Kinds.TABLE, child.name())
                        .filter(seen -> seen.id().equals(child.id()))
                        .isPresent());
    }

    private static List<TableColumn> columns(StatementContext context, CatalogObject<?> table) {
        if (table.is(Kinds.TABLE)) {
            return context.transaction().tables().load(table).columns();
        }
        List<Field> fields =
                context.unchecked().resolver().table(new ObjectName(table.name(), Position.NONE), Optional.empty())
                                instanceof Resolver.Table found
                        ? found.relation().fields().subList(0, found.relation().visibleFields())
                        : context.objects().as(Kinds.VIEW, table).definition().columns();
        return fields.stream()
                .map(field -> TableColumn.of(field.name(), field.type()))
                .toList();
    }

    private static List<TableColumn> key(IcebergTable table) {
        return table.primaryKey().stream().map(table.columns()::get).toList();
    }

    private static Stream<Column> numbered(CatalogObject<?> table, List<TableColumn> columns) {
        return IntStream.range(0, columns.size()).mapToObj(i -> new Column(table.name(), i + 1, columns.get(i)));
    }

    /** External and dynamic tables are TABLE too, which is the type that tools ask for. */
    private static String type(CatalogObject<?> relation) {
        return relation.kind().endsWith("VIEW") ? "VIEW" : "TABLE";
    }

    private static String part(CatalogObject<?> object, int index) {
        return object.name().parts().get(index);
    }

    private static Predicate<String> like(@Nullable String pattern) {
        return ShowFilter.like(pattern == null ? "%" : pattern, false);
    }

    private static Predicate<String> exactly(@Nullable String name) {
        return other -> name == null || name.equals(other);
    }

    private static <T> Listing<T> named(Function<T, Name> table) {
        return new Listing<T>()
                .text("TABLE_CAT", item -> table.apply(item).parts().get(0))
                .text("TABLE_SCHEM", item -> table.apply(item).parts().get(1))
                .text("TABLE_NAME", item -> table.apply(item).last());
    }

    /** Adds columns that are always NULL, whose names white space separates. */
    static <T> Listing<T> nulls(Listing<T> listing, String names) {
        Listing<T> longer = listing;
        for (String name : names.strip().split("\\s+", -1)) {
            longer = longer.text(name, item -> null);
        }
        return longer;
    }

    private <T> ResultSet result(Listing<T> listing, Function<StatementContext, Stream<? extends T>> items)
            throws SQLException {
        List<? extends T> found =
                call(() -> session.peek(context -> items.apply(context).toList()));
        return new JdbcResultSet(session, null, listing.result(found).rows(), 0);
    }
}
