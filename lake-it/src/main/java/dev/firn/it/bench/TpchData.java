package dev.firn.it.bench;

import static java.util.stream.Collectors.joining;

import dev.firn.it.Environment;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;

/** TPC-H tables as Parquet files, generated once and kept in the cache folder. */
final class TpchData {
    private TpchData() {}

    /** Returns the type of a column, in words that Firn and DuckDB both know. */
    static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> "BIGINT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(12,2)";
            case VARCHAR -> "VARCHAR";
        };
    }

    /** Returns a folder that holds nothing but the table's file. */
    static Path folder(TpchTable<?> table, int scale) throws IOException, SQLException {
        Path folder = Environment.cache().resolve("tpch-" + scale).resolve(table.getTableName());
        Path file = folder.resolve("data.parquet");
        if (!Files.exists(file)) {
            System.err.println("Generating " + file + " ...");
            Path partial = Files.createDirectories(folder).resolveSibling(table.getTableName() + ".partial");
            generate(table, scale, partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return folder;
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
                .collect(joining(", ", "{", "}"));
        try (Floor duckDb = new Floor()) {
            duckDb.execute("COPY (FROM read_csv(" + Floor.literal(text) + ", delim = '|', header = false, columns = "
                    + columns + ")) TO " + Floor.literal(file) + " (FORMAT parquet)");
        }
        Files.delete(text);
    }
}
