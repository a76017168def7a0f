package dev.firn.engine.internal.pages;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.volume.spi.file.FileStamp;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** A local Parquet file whose columns can be read page by page. Those that are read must be complete in it. */
public final class PagedFile {
    private static final Cache<Key, Map<String, List<Chunk>>> COLUMNS = Caffeine.newBuilder()
            .maximumWeight(100_000)
            .<Key, Map<String, List<Chunk>>>weigher((key, columns) ->
                    1 + columns.values().stream().mapToInt(List::size).sum())
            .executor(Runnable::run)
            .build();

    private final Key key;
    private final Path path;
    private final Map<String, List<Chunk>> columns;

    record Key(String location, FileStamp copy) {}

    private PagedFile(Key key, Path path, Map<String, List<Chunk>> columns) {
        this.key = key;
        this.path = path;
        this.columns = columns;
    }

    public static PagedFile of(String location, Path copy) throws IOException {
        Key key = new Key(location, FileStamp.of(copy));
        Map<String, List<Chunk>> columns = COLUMNS.getIfPresent(key);
        if (columns == null) {
            columns = columns(ParquetFooters.read(copy));
            COLUMNS.put(key, columns);
        }
        return new PagedFile(key, copy, columns);
    }

    /** Other writers have quirks, above all in their statistics, that only DuckDB's reader is trusted with. */
    private static Map<String, List<Chunk>> columns(FileMetaData footer) {
        Map<String, List<Chunk>> columns = new HashMap<>();
        if (!String.valueOf(footer.getCreated_by()).startsWith("DuckDB")) {
            return columns;
        }
        List<SchemaElement> leaves =
                footer.getSchema().stream().filter(SchemaElement::isSetType).toList();
        long firstRow = 0;
        for (RowGroup group : footer.getRow_groups()) {
            for (int i = 0; i < leaves.size(); i++) {
                Chunk chunk = Chunk.of(leaves.get(i), group.getColumns().get(i).getMeta_data(), firstRow);
                if (chunk != null && chunk.rows == group.getNum_rows()) {
                    columns.computeIfAbsent(chunk.column.getName(), unused -> new ArrayList<>())
                            .add(chunk);
                }
            }
            firstRow += group.getNum_rows();
        }
        columns.values().removeIf(chunks -> chunks.size() != footer.getRow_groupsSize());
        return columns;
    }

    /** Tells whether the file has these top-level columns, in a form that can be read by pages. */
    public boolean reads(List<String> names) {
        return columns.keySet().containsAll(names);
    }

    /** Returns what tells this file's content from any other's. */
    Key key() {
        return key;
    }

    List<Chunk> chunks(String column) {
        return Objects.requireNonNull(columns.get(column));
    }

    FileChannel open() throws IOException {
        return FileChannel.open(path);
    }
}
