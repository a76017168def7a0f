package dev.firn.runtime.internal.jdbc;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.StatementHandler.Effect;
import dev.firn.engine.internal.statement.StatementRunner;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.sql.internal.bind.Resolver;
import dev.firn.sql.internal.syntax.ObjectName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of {@link DatabaseMetaData} that lists databases, schemas, tables and columns, in JDBC's layouts. */
abstract class JdbcCatalog extends JdbcObject<DatabaseMetaData> {
    private record Column(Name table, int number, Field field) {}

    private final StatementRunner session;

    JdbcCatalog(StatementRunner session) {
        super(DatabaseMetaData.class);
        this.session = session;
    }

    public ResultSet getCatalogs() {
        return result(
                new Listing<CatalogObject<?>>().text("TABLE_CAT", database -> part(database, 0)),
                context -> context.objects().list(Kinds.DATABASE).stream());
    }

    public ResultSet getSchemas() {
        return getSchemas(null, null);
    }

    public ResultSet getSchemas(@Nullable String database, @Nullable String schemas) {
        return result(
                new Listing<CatalogObject<?>>()
                        .text("TABLE_SCHEM", schema -> part(schema, 1))
                        .text("TABLE_CATALOG", schema -> part(schema, 0)),
                context -> schemas(context, database, schemas));
    }

    public ResultSet getTableTypes() {
        return result(new Listing<String>().text("TABLE_TYPE", type -> type), context -> Stream.of("TABLE", "VIEW"));
    }

    public ResultSet getTables(
            @Nullable String database, @Nullable String schemas, @Nullable String tables, String @Nullable [] types) {
        Listing<CatalogObject<?>> listing = new Listing<CatalogObject<?>>()
                .text("TABLE_CAT", table -> part(table, 0))
                .text("TABLE_SCHEM", table -> part(table, 1))
                .text("TABLE_NAME", table -> part(table, 2))
                .text("TABLE_TYPE", JdbcCatalog::type)
                .text("REMARKS", CatalogObject::comment);
        return result(
                nulls(listing, "TYPE_CAT", "TYPE_SCHEM", "TYPE_NAME", "SELF_REFERENCING_COL_NAME", "REF_GENERATION"),
                context -> tables(context, database, schemas, tables)
                        .filter(table -> types == null || List.of(types).contains(type(table)))
                        .sorted(Comparator.comparing(JdbcCatalog::type)));
    }

    public ResultSet getColumns(
            @Nullable String database, @Nullable String schemas, @Nullable String tables, @Nullable String columns) {
        Listing<Column> listing = new Listing<Column>()
                .text("TABLE_CAT", column -> column.table().parts().get(0))
                .text("TABLE_SCHEM", column -> column.table().parts().get(1))
                .text("TABLE_NAME", column -> column.table().last())
                .text("COLUMN_NAME", column -> column.field().name())
                .number("DATA_TYPE", column -> JdbcTypes.code(column.field().type()))
                .text("TYPE_NAME", column -> JdbcTypes.name(column.field().type()))
                .number(
                        "COLUMN_SIZE",
                        column -> JdbcTypes.precision(column.field().type()))
                .number("BUFFER_LENGTH", column -> null)
                .number(
                        "DECIMAL_DIGITS",
                        column -> JdbcTypes.scale(column.field().type()))
                .number("NUM_PREC_RADIX", column -> 10)
                .number("NULLABLE", column -> DatabaseMetaData.columnNullableUnknown);
        listing = nulls(listing, "REMARKS", "COLUMN_DEF", "SQL_DATA_TYPE", "SQL_DATETIME_SUB", "CHAR_OCTET_LENGTH")
                .number("ORDINAL_POSITION", Column::number)
                .text("IS_NULLABLE", column -> "");
        listing = nulls(listing, "SCOPE_CATALOG", "SCOPE_SCHEMA", "SCOPE_TABLE", "SOURCE_DATA_TYPE")
                .text("IS_AUTOINCREMENT", column -> "NO")
                .text("IS_GENERATEDCOLUMN", column -> "");
        Predicate<String> wanted = like(columns);
        return result(
                listing,
                context -> tables(context, database, schemas, tables)
                        .flatMap(table -> columns(context, table))
                        .filter(column -> wanted.test(column.field().name())));
    }

    private static Stream<? extends CatalogObject<?>> schemas(
            StatementContext context, @Nullable String database, @Nullable String schemas) {
        Predicate<String> wanted = like(schemas);
        return context.objects().list(Kinds.SCHEMA).stream()
                .filter(schema ->
                        (database == null || database.equals(part(schema, 0))) && wanted.test(part(schema, 1)));
    }

    private static Stream<CatalogObject<?>> tables(
            StatementContext context, @Nullable String database, @Nullable String schemas, @Nullable String tables) {
        Predicate<String> wanted = like(tables);
        return schemas(context, database, schemas)
                .flatMap(schema -> context.objects().children(schema).stream())
                .filter(child -> child.kind().endsWith(type(child)) && wanted.test(part(child, 2)));
    }

    private static Stream<Column> columns(StatementContext context, CatalogObject<?> table) {
        List<Field> fields = context.resolver().table(new ObjectName(table.name(), Position.NONE), Optional.empty())
                        instanceof Resolver.Table found
                ? found.relation().fields()
                : context.objects().as(Kinds.VIEW, table).definition().columns();
        return IntStream.range(0, fields.size()).mapToObj(i -> new Column(table.name(), i + 1, fields.get(i)));
    }

    /** External and dynamic tables are TABLE too, which is the type that tools ask for. */
    private static String type(CatalogObject<?> relation) {
        return relation.kind().endsWith("VIEW") ? "VIEW" : "TABLE";
    }

    private static String part(CatalogObject<?> object, int index) {
        return object.name().parts().get(index);
    }

    private static Predicate<String> like(@Nullable String pattern) {
        return Shown.like(pattern == null ? "%" : pattern, false);
    }

    private static <T> Listing<T> nulls(Listing<T> listing, String... names) {
        Listing<T> longer = listing;
        for (String name : names) {
            longer = longer.text(name, item -> null);
        }
        return longer;
    }

    private <T> ResultSet result(Listing<T> listing, Function<StatementContext, Stream<? extends T>> items) {
        List<? extends T> found =
                session.run(Effect.READ, context -> items.apply(context).toList());
        return new JdbcResultSet(null, listing.result(found).rows(), 0).proxy();
    }
}
