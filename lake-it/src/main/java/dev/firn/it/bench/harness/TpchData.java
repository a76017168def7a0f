package dev.firn.it.bench.harness;

import static java.util.stream.Collectors.joining;

import dev.firn.Session;
import dev.firn.dml.ManagedTable;
import dev.firn.it.Environment;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** TPC-H tables and queries, from Trino's generator. */
public final class TpchData {
    private TpchData() {}

    /** Returns the type of a column, in words that Firn and DuckDB both know. */
    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> "BIGINT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(12,2)";
            case VARCHAR -> "VARCHAR";
        };
    }

    /** Returns the list of columns for CREATE TABLE. */
    public static String columns(TpchTable<?> table) {
        return table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + type(column))
                .collect(joining(", ", " (", ") "));
    }

    /** Creates a managed table, and fills it through the Java API. */
    public static void load(Session session, TpchTable<?> table, double scale) {
        load(session, table, scale, "");
    }

    /** As {@link #load(Session, TpchTable, double)}, with options for CREATE TABLE. */
    public static <E extends TpchEntity> void load(Session session, TpchTable<E> table, double scale, String options) {
        List<TpchColumn<E>> columns = table.getColumns();
        session.execute("CREATE TABLE " + table.getTableName() + columns(table) + options);
        ManagedTable target = session.table(table.getTableName());
        Record blank = GenericRecord.create(target.schema());
        target.append(CloseableIterable.transform(
                CloseableIterable.withNoopClose(table.createGenerator(scale, 1, 1)), row -> {
                    Record record = blank.copy();
                    for (int i = 0; i < columns.size(); i++) {
                        record.set(i, value(columns.get(i), row));
                    }
                    return record;
                }));
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(row);
            case INTEGER -> (long) column.getInteger(row);
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
            case VARCHAR -> column.getString(row);
        };
    }

    /** Creates a managed table of scale 1, and fills it from the {@linkplain #parquet cached file}. */
    public static void loadCached(Session session, TpchTable<?> table) throws IOException, SQLException {
        String name = table.getTableName();
        session.execute("CREATE STAGE IF NOT EXISTS generated URL = '"
                + parquet(table, 1).resolveSibling("").toUri() + "' FILE_FORMAT = (TYPE = PARQUET)");
        session.execute("CREATE TABLE " + name + columns(table));
        session.execute("INSERT INTO " + name + " SELECT "
                + table.getColumns().stream()
                        .map(column -> "$1:" + column.getColumnName())
                        .collect(joining(", "))
                + " FROM @generated/" + name + ".parquet");
    }

    /** Returns the table as a file that Firn had no hand in. It is generated once, and kept in the cache folder. */
    public static Path parquet(TpchTable<?> table, int scale) throws IOException, SQLException {
        Path file = Files.createDirectories(Environment.cache().resolve("tpch-" + scale))
                .resolve(table.getTableName() + ".parquet");
        if (!Files.exists(file)) {
            System.err.println("Generating " + file + " ...");
            generate(table, scale, file);
        }
        return file;
    }

    private static void generate(TpchTable<?> table, int scale, Path file) throws IOException, SQLException {
        Path text = Environment.work().resolve(table.getTableName() + ".tbl");
        try (Writer out = Files.newBufferedWriter(text)) {
            for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                String line = row.toLine();
                out.append(line, 0, line.length() - "|".length()).append('\n');
            }
        }
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + ": '" + type(column) + "'")
                .collect(joining(", "));
        toParquet(text, columns, file);
    }

    /**
     * Turns a generator's text into a Parquet file, which appears whole or not at all.
     *
     * @param columns as {@code name: 'type', ...}
     */
    public static void toParquet(Path text, String columns, Path file) throws IOException, SQLException {
        Path partial = file.resolveSibling(ProcessHandle.current().pid() + ".partial");
        try (Floor duckDb = new Floor()) {
            duckDb.execute("COPY (FROM read_csv(" + Floor.literal(text) + ", delim = '|', header = false, columns = {"
                    + columns + "})) TO " + Floor.literal(partial) + " (FORMAT parquet)");
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        Files.delete(text);
    }

    /**
     * Returns one of the 22 queries, as the generator's jar has it. The view of query 15 becomes a WITH clause,
     * and the sum of query 18 gets the name that a column of a table needs.
     * Spark has no {@code decimal '0.06'}, and all read 0.06 as that.
     */
    public static String query(int number) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(Objects.requireNonNull(text).readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(?m)^--.*", "")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
                    .replaceAll("(?i)decimal '([\\d.]+)'", "$1")
                    .replaceFirst(
                            "sum\\(l_quantity\\)\\s+FROM\\s+customer", "sum(l_quantity) AS quantity FROM customer")
                    .replace(";", "");
        }
    }
}
