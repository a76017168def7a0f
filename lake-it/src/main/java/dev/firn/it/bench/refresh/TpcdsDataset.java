package dev.firn.it.bench.refresh;

import dev.firn.Session;
import dev.firn.it.Environment;
import dev.firn.it.bench.harness.TpchData;
import io.trino.tpcds.Results;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** TPC-DS's three channels with their returns, and the dimensions that the queries read, from Trino's generator. */
final class TpcdsDataset implements Dataset {
    /** Each table of sales brings that of its returns. */
    private static final List<Table> GENERATED = List.of(
            Table.STORE_SALES,
            Table.CATALOG_SALES,
            Table.WEB_SALES,
            Table.DATE_DIM,
            Table.TIME_DIM,
            Table.ITEM,
            Table.STORE,
            Table.CUSTOMER,
            Table.CUSTOMER_ADDRESS,
            Table.CUSTOMER_DEMOGRAPHICS,
            Table.HOUSEHOLD_DEMOGRAPHICS,
            Table.PROMOTION,
            Table.WAREHOUSE,
            Table.SHIP_MODE);

    @Override
    public String name() {
        return "tpcds";
    }

    @Override
    public List<List<Fact>> channels() {
        return List.of(
                channel("store", "ss", "sr", "ticket_number"),
                channel("catalog", "cs", "cr", "order_number"),
                channel("web", "ws", "wr", "order_number"));
    }

    private static List<Fact> channel(String name, String sales, String returns, String key) {
        String update = Stream.of("quantity", "sales_price", "ext_sales_price", "net_paid", "net_profit")
                .map(column -> "%1$s_%2$s = %1$s_%2$s + 1".formatted(sales, column))
                .collect(Collectors.joining(", "));
        return List.of(
                new Fact(name + "_sales", sales + "_" + key, update),
                new Fact(name + "_returns", returns + "_" + key, ""));
    }

    @Override
    public void load(Session session, double scale) throws IOException, SQLException {
        Path folder = Files.createDirectories(Environment.cache().resolve("tpcds-" + scale));
        session.execute("CREATE STAGE generated URL = '" + folder.toUri() + "' FILE_FORMAT = (TYPE = PARQUET)");
        for (Table parent : GENERATED) {
            List<Table> tables = parent.hasChild() ? List.of(parent, parent.getChild()) : List.of(parent);
            if (!tables.stream().allMatch(table -> Files.exists(folder.resolve(name(table) + ".parquet")))) {
                // The generator writes numbers as the default locale does.
                Locale locale = Locale.getDefault(Locale.Category.FORMAT);
                Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
                try {
                    generate(tables, scale, folder);
                } finally {
                    Locale.setDefault(Locale.Category.FORMAT, locale);
                }
            }
            for (Table table : tables) {
                session.execute("CREATE TABLE " + name(table) + " AS SELECT " + columns(table, "$1:%1$s::%2$s AS %1$s")
                        + " FROM @generated/" + name(table) + ".parquet");
            }
        }
    }

    private static void generate(List<Table> tables, double scale, Path folder) throws IOException, SQLException {
        System.err.println("Generating " + tables + " in " + folder + " ...");
        List<Path> texts = List.of(
                Environment.work().resolve("parent.tbl"), Environment.work().resolve("child.tbl"));
        try (Writer parent = Files.newBufferedWriter(texts.get(0));
                Writer child = Files.newBufferedWriter(texts.get(1))) {
            for (List<List<String>> rows : Results.constructResults(
                    tables.get(0), io.trino.tpcds.Session.getDefaultSession().withScale(scale))) {
                for (int i = 0; i < rows.size(); i++) {
                    (i == 0 ? parent : child)
                            .append(rows.get(i).stream()
                                    .map(cell -> Objects.toString(cell, ""))
                                    .collect(Collectors.joining("|", "", "\n")));
                }
            }
        }
        for (int i = 0; i < tables.size(); i++) {
            Table table = tables.get(i);
            TpchData.toParquet(texts.get(i), columns(table, "%s: '%s'"), folder.resolve(name(table) + ".parquet"));
        }
    }

    /** Lists the columns, each in a format that is given its name and a type that Firn and DuckDB both know. */
    private static String columns(Table table, String format) {
        return Stream.of(table.getColumns())
                .map(column -> format.formatted(name(column), type(column)))
                .collect(Collectors.joining(", "));
    }

    /** The generator's own names are put in lower case by the default locale. */
    private static String name(Object tableOrColumn) {
        return tableOrColumn.toString().toLowerCase(Locale.ROOT);
    }

    private static String type(Column column) {
        ColumnType type = column.getType();
        return switch (type.getBase()) {
            case IDENTIFIER, INTEGER -> "BIGINT";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ","
                        + type.getScale().orElseThrow() + ")";
            case DATE -> "DATE";
            case VARCHAR, CHAR, TIME -> "VARCHAR";
        };
    }
}
