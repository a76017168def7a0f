package dev.firn.engine.internal.duckdb;

import dev.firn.engine.spi.warehouse.DelimitedFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Renders the scan of local delimited files. Nothing is left for DuckDB to guess. */
final class DelimitedReading {
    private DelimitedReading() {}

    static String table(DelimitedFiles files, Workspace workspace) {
        String columns = IntStream.range(0, files.width())
                .mapToObj(i -> "f" + i + ": 'VARCHAR'")
                .collect(Collectors.joining(", ", "{", "}"));
        return "read_csv(" + ParquetReading.literals(files.files(), workspace) + ", columns = " + columns + ", delim = "
                + DuckDbLiterals.text(files.delimiter())
                + ", quote = " + DuckDbLiterals.text(files.quote()) + ", escape = " + DuckDbLiterals.text(files.quote())
                + ", skip = " + files.skippedLines()
                + ", nullstr = "
                + files.nulls().stream().map(DuckDbLiterals::text).toList()
                + ", allow_quoted_nulls = false, auto_detect = false, header = false, comment = '', compression = 'none', hive_partitioning = false)";
    }

    static String column(DelimitedFiles files, int ordinal) {
        return ordinal < files.width() ? "f" + ordinal : "CAST(file_index AS BIGINT)";
    }
}
