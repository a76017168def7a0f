package dev.firn.engine.internal.embedded;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.warehouse.ParquetFiles;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.function.Functions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Renders the scan of local Parquet files. */
final class ParquetReading {
    private static final Pattern GLOB = Pattern.compile("[*?\\[]");

    private ParquetReading() {}

    static String table(ParquetFiles files, Workspace workspace) {
        List<String> paths = new ArrayList<>();
        Path links = null;
        for (Path file : files.files()) {
            Path path = file.toAbsolutePath();
            if (GLOB.matcher(path.toString()).find()) {
                links = links == null ? workspace.scratchFolder() : links;
                path = link(links.resolve(paths.size() + ".parquet"), path);
            }
            paths.add(Literals.text(path.toString()));
        }
        // Without the second option, a folder named k=9 would override the column k.
        return "read_parquet(" + paths + ", hive_partitioning = false)";
    }

    /** The engine takes a name with glob characters for a pattern, and would read other files. */
    private static Path link(Path link, Path file) {
        try {
            return Files.createSymbolicLink(link, file);
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE.error("Cannot open " + file).causedBy(e);
        }
    }

    static String column(ParquetFiles files, int ordinal, ExprSql exprs) {
        if (ordinal >= files.columns().size()) {
            return ordinal == files.columns().size() ? "CAST(file_index AS BIGINT)" : "file_row_number";
        }
        Field field = files.columns().get(ordinal);
        SqlType type = field.type();
        String stored = Literals.name(field.name());
        if (files.nested().contains(field.name())) {
            return NestedColumns.read(stored, type, exprs);
        } else if (type.kind() == SqlType.Kind.TIMESTAMP_TZ) {
            return exprs.over(stored, SqlType.TIMESTAMP_LTZ, instant -> Functions.cast(instant, type));
        }
        return "CAST(" + stored + " AS " + Encoding.of(type).engineType() + ")";
    }
}
