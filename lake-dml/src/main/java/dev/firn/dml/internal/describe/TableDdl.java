package dev.firn.dml.internal.describe;

import dev.firn.api.Lifetime;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.dml.internal.define.LayoutOptions;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** GET_DDL, which writes the statements that would make an object as it is now. */
public final class TableDdl {

    private final StatementContext context;
    private final boolean qualified;

    private TableDdl(StatementContext context, boolean qualified) {
        this.context = context;
        this.qualified = qualified;
    }

    public static String print(CatalogObject<Kinds.Table> table, boolean qualified, StatementContext context) {
        return new TableDdl(context, qualified).table(table);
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
                new ArrayList<>(columns.stream().map(TableDdl::column).toList());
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
