package dev.firn.dml.internal.describe;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.dml.internal.define.LayoutOptions;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** GET_DDL, which writes the statements that would make an object as it is now. */
final class GetDdl {
    static final String NAME = "GET_DDL";

    private final StatementContext context;
    private final boolean qualified;

    private GetDdl(StatementContext context, boolean qualified) {
        this.context = context;
        this.qualified = qualified;
    }

    static SqlFunction function(StatementContext context) {
        return SqlFunction.scalar(
                NAME + "(kind, name [, qualified])",
                "Returns the statements that create a table, a view, a schema or a database.",
                call -> Exprs.of(
                        new GetDdl(context, call.count() > 2 && call.constant(2, SqlType.BOOLEAN, Boolean.class))
                                .named(
                                        call.constant(0, SqlType.VARCHAR, String.class),
                                        Name.parse(call.constant(1, SqlType.VARCHAR, String.class)))));
    }

    private String named(String word, Name name) {
        ObjectKind<?> kind = switch (word.toUpperCase(Locale.ROOT).replace('_', ' ')) {
            case "TABLE", "ICEBERG TABLE", "VIEW" -> Kinds.TABLE;
            case "SCHEMA" -> Kinds.SCHEMA;
            case "DATABASE" -> Kinds.DATABASE;
            default -> throw unsupported("'" + word + "'");
        };
        CatalogObject<?> object =
                context.objects().requireAny(kind, context.session().qualify(kind, name));
        return statements(object).orElseThrow(() -> unsupported(object.title()));
    }

    private static FirnException unsupported(String what) {
        return ErrorCode.UNSUPPORTED
                .error("GET_DDL of " + what + " is not supported")
                .withRemedy("It takes a managed table, a view, a schema or a database.");
    }

    private Optional<String> statements(CatalogObject<?> object) {
        if (object.is(Kinds.TABLE)) {
            return Optional.of(table(context.objects().as(Kinds.TABLE, object)));
        } else if (object.is(Kinds.VIEW)) {
            return Optional.of(view(context.objects().as(Kinds.VIEW, object)));
        }
        return object.is(Kinds.SCHEMA) || object.is(Kinds.DATABASE) ? Optional.of(container(object)) : Optional.empty();
    }

    /** Views come last, oldest first, as they read the others. */
    private String container(CatalogObject<?> container) {
        Stream<String> children = context.objects().children(container).stream()
                .filter(child -> !child.isTemporary())
                .sorted(Comparator.comparing(child -> child.is(Kinds.VIEW) ? child.createdOn() : Instant.MIN))
                .map(child -> statements(child)
                        .orElseGet(() -> "-- Left out: " + child.title().replaceAll("\\R", " ")));
        return Stream.concat(
                        Stream.of(head(container, container.kind()) + joined(ownOptions(container)) + ";"), children)
                .collect(Collectors.joining("\n\n"));
    }

    private String view(CatalogObject<Kinds.View> view) {
        List<String> columns = view.definition().columns().stream()
                .map(column -> Spelling.name(column.name()))
                .toList();
        return head(view, "VIEW") + listed(columns) + joined(ownOptions(view)) + " as "
                + view.definition().query() + ";";
    }

    private String registered(CatalogObject<?> object, IcebergTable table, TableOrigin origin) {
        List<String> options = new ArrayList<>(List.of(
                "EXTERNAL_VOLUME = " + Spelling.string(table.volumeName().toString()),
                "CATALOG = " + Spelling.string(origin.integration().toString())));
        if (origin.isFile()) {
            options.add("METADATA_FILE_PATH = "
                    + Spelling.string(table.metadataLocation()
                            .substring(table.volume().root().length())));
        } else {
            options.add("CATALOG_NAMESPACE = " + Spelling.string(String.join(".", origin.namespace())));
            options.add("CATALOG_TABLE_NAME = " + Spelling.string(origin.table()));
        }
        if (origin.autoRefresh()) {
            options.add("AUTO_REFRESH = TRUE");
        }
        return head(object, "ICEBERG TABLE") + joined(options) + joined(ownOptions(object)) + ";";
    }

    private String table(CatalogObject<Kinds.Table> object) {
        IcebergTable table = context.transaction().tables().load(object);
        Optional<TableOrigin> origin = table.origin().filter(found -> !found.linked());
        if (origin.isPresent()) {
            return registered(object, table, origin.get());
        }
        List<TableColumn> columns = table.columns();
        List<String> elements =
                new ArrayList<>(columns.stream().map(GetDdl::column).toList());
        if (!table.primaryKey().isEmpty()) {
            elements.add(table.primaryKey().stream()
                    .map(ordinal -> Spelling.name(columns.get(ordinal).name()))
                    .collect(Collectors.joining(", ", "primary key (", ")")));
        }
        return head(object, object.definition().iceberg() ? "ICEBERG TABLE" : "TABLE") + listed(elements)
                + joined(LayoutOptions.clauses(table)) + joined(ownOptions(object)) + ";";
    }

    private static String column(TableColumn column) {
        return Spelling.name(column.name()) + " " + Spelling.type(column.type())
                + (column.nullable() ? "" : " NOT NULL")
                + column.defaultSql().map(sql -> " DEFAULT " + sql).orElse("")
                + (column.comment().isEmpty() ? "" : " COMMENT " + Spelling.string(column.comment()));
    }

    private String head(CatalogObject<?> object, String kind) {
        Lifetime lifetime = object.traits().lifetime();
        boolean plain = lifetime == Lifetime.PERMANENT || (object.is(Kinds.VIEW) && !object.isTemporary());
        return "create or replace " + (plain ? "" : lifetime + " ") + kind + " "
                + (qualified
                        ? Spelling.name(object.name())
                        : Spelling.name(object.name().last()));
    }

    private static List<String> ownOptions(CatalogObject<?> object) {
        List<String> options = new ArrayList<>();
        new TreeMap<>(object.traits().parameters())
                .forEach((parameter, value) ->
                        options.add(parameter + " = " + (parameter.isText() ? Spelling.string(value) : value)));
        if (!object.comment().isEmpty()) {
            options.add("COMMENT = " + Spelling.string(object.comment()));
        }
        return options;
    }

    private static String listed(List<String> elements) {
        return " (\n\t" + String.join(",\n\t", elements) + "\n)";
    }

    private static String joined(List<String> options) {
        return options.stream().map(option -> "\n" + option).collect(Collectors.joining());
    }
}
