package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.duckdb.variant.VariantFooters;
import dev.firn.engine.internal.duckdb.variant.VariantFooters.Holding;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.engine.spi.parquet.StoredColumn;
import dev.firn.engine.spi.parquet.StoredColumn.Trait;
import dev.firn.engine.spi.parquet.StoredColumns;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Renders the scan of local Parquet files. */
final class ParquetReading {
    private static final Pattern GLOB = Pattern.compile("[*?\\[]");

    private ParquetReading() {}

    static String table(ParquetFiles files, Workspace workspace) {
        List<Path> paths = new ArrayList<>();
        boolean variants = !files.nested().isEmpty()
                && holdings(files).entrySet().stream()
                        .anyMatch(column -> column.getValue() != Holding.NONE
                                && files.nested().contains(column.getKey()));
        boolean mislabelled = files.stored().values().stream().anyMatch(column -> column.has(Trait.MISLABELLED));
        Path copies = variants || mislabelled ? workspace.scratchFolder() : null;
        for (Path file : files.files()) {
            paths.add(copies == null ? file : disguised(file, copies.resolve(paths.size() + ".parquet"), workspace));
        }
        boolean nan = files.columns().stream()
                .anyMatch(column -> files.stored(column.name()).has(Trait.UNCOUNTED_NAN));
        // Without the second option, a folder named k=9 would override the column k.
        return "read_parquet(" + literals(paths, workspace) + ", hive_partitioning = false"
                + (nan ? ", can_have_nan = true)" : ")");
    }

    /** Returns the paths, as SQL literals, by which DuckDB opens exactly these files. */
    static List<String> literals(List<Path> files, Workspace workspace) {
        List<String> literals = new ArrayList<>();
        Path links = null;
        for (Path file : files) {
            Path path = file.toAbsolutePath();
            if (GLOB.matcher(path.toString()).find()) {
                links = links == null ? workspace.scratchFolder() : links;
                path = link(links.resolve(String.valueOf(literals.size())), path);
            }
            literals.add(DuckDbLiterals.text(path.toString()));
        }
        return literals;
    }

    private static Map<String, Holding> holdings(ParquetFiles files) {
        try {
            return VariantFooters.holdings(files.files().get(0));
        } catch (IOException e) {
            throw cannotOpen(files.files().get(0), e);
        }
    }

    private static Path disguised(Path file, Path copy, Workspace workspace) {
        workspace.cancellation().check();
        try {
            ParquetFooters.copy(file, copy, footer -> {
                StoredColumns.relabel(footer.getSchema());
                VariantFooters.disguise(footer);
            });
            return copy.toAbsolutePath();
        } catch (IOException e) {
            throw cannotOpen(file, e);
        }
    }

    private static FirnException cannotOpen(Path file, IOException cause) {
        return ErrorCode.STORAGE_FAILURE.error("Cannot open " + file).causedBy(cause);
    }

    /** DuckDB takes a name with glob characters for a pattern, and would read other files. */
    private static Path link(Path link, Path file) {
        try {
            return Files.createSymbolicLink(link, file);
        } catch (IOException e) {
            throw cannotOpen(file, e);
        }
    }

    static String column(ParquetFiles files, int ordinal, DuckDbExprRenderer exprs) {
        if (ordinal >= files.columns().size()) {
            return ordinal == files.columns().size() ? "file_index::BIGINT" : "file_row_number";
        }
        Field field = files.columns().get(ordinal);
        SqlType type = field.type();
        ParquetValues values = new ParquetValues(files, field, exprs);
        StoredColumn column = files.stored(field.name());
        if (column.has(Trait.SPLIT_BYTES)) {
            return values.refusal(
                    ErrorCode.UNSUPPORTED,
                    "has fixed-length bytes in the encoding BYTE_STREAM_SPLIT, which is not supported",
                    type);
        } else if (files.nested().contains(field.name())) {
            Holding holding = holdings(files).getOrDefault(field.name(), Holding.NONE);
            return NestedColumns.read(field, holding, column.calendars(), exprs);
        }
        String stored = values.scalar();
        if (type.kind() == SqlType.Kind.TIMESTAMP_TZ) {
            return exprs.over(stored, SqlType.TIMESTAMP_LTZ, instant -> Functions.cast(instant, type));
        }
        return column.has(Trait.TYPED)
                ? stored
                : stored + "::" + DuckDbEncoding.of(type).engineType();
    }
}
