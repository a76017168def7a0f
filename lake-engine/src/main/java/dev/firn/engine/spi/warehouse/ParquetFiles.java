package dev.firn.engine.spi.warehouse;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.engine.spi.parquet.StoredColumn;
import dev.firn.sql.spi.plan.Relation;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Local Parquet files with one physical schema, as a relation that a warehouse reads itself. After the given columns
 * come {@link #FILE_INDEX} and {@link #ROW_NUMBER}.
 *
 * @param files at least one
 * @param names what errors call the file of each index
 * @param columns top-level columns by their names in the files, each converted to its type; a semi-structured one holds
 *     canonical JSON text unless it is listed as nested
 * @param nested the names of the columns that hold a Parquet variant, struct, list or map
 * @param stored how the files store columns, by name, unless those are {@linkplain StoredColumn#PLAIN plain}
 * @param magnitudes for some columns of exact numbers, by name, a bound on their absolute values
 */
public record ParquetFiles(
        List<Path> files,
        List<String> names,
        List<Field> columns,
        Set<String> nested,
        Map<String, StoredColumn> stored,
        Map<String, BigDecimal> magnitudes)
        implements Relation {
    /** The index, in {@code files}, of the file that a row is in. */
    public static final Field FILE_INDEX = new Field("METADATA$FILE_INDEX", SqlType.BIGINT);

    /** A row's position in its file, from 0. */
    public static final Field ROW_NUMBER = new Field("METADATA$ROW_POSITION", SqlType.BIGINT);

    public ParquetFiles(List<Path> files, List<Field> columns, Set<String> nested) {
        this(files, files.stream().map(Path::toString).toList(), columns, nested, Map.of(), Map.of());
    }

    public static final String FILE_INDEX_NAME = "file_index";
    public static final String ROW_NUMBER_NAME = "file_row_number";

    /**
     * The names of DuckDB's own columns for a row's file and position. A file's column of such a name, in any case,
     * would hide them.
     */
    public static final Set<String> RESERVED = Set.of(FILE_INDEX_NAME, ROW_NUMBER_NAME);

    public StoredColumn stored(String column) {
        return stored.getOrDefault(column, StoredColumn.PLAIN);
    }

    @Override
    public String name() {
        return files.size() + " Parquet files";
    }

    @Override
    public List<Field> fields() {
        return Lists.concat(columns, List.of(FILE_INDEX, ROW_NUMBER));
    }
}
