package dev.firn.engine.internal.deletes;

import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.parquet.PositionDeleteFile;
import dev.firn.engine.internal.read.ContentFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.spi.warehouse.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.util.ContentFileUtil;

/** Reads deletion vectors and Firn's own position delete files into memory, with no statement. */
public final class DeletedPositions {
    private static final long MOST_POSITIONS = 1 << 20;

    private final Map<String, Path> copies = new HashMap<>();

    /** Fetches the deletes of some slices, all of which this class {@link #mayRead}. */
    public DeletedPositions(IcebergTable table, Workspace workspace, List<FileSlice> slices) {
        Map<String, DeleteFile> files = new LinkedHashMap<>();
        slices.stream().flatMap(DeletedPositions::deletes).forEach(file -> files.putIfAbsent(file.location(), file));
        Iterator<Path> paths = ContentFiles.fetch(table, workspace, List.copyOf(files.values()))
                .paths()
                .iterator();
        files.keySet().forEach(location -> copies.put(location, paths.next()));
    }

    private static Stream<DeleteFile> deletes(FileSlice slice) {
        return Stream.concat(slice.within().stream(), slice.without().stream());
    }

    /** Tells whether a slice's deletes are few enough, and of a kind that may be read here. */
    public static boolean mayRead(FileSlice slice) {
        return deletes(slice).mapToLong(DeleteFile::recordCount).sum() <= MOST_POSITIONS
                && deletes(slice)
                        .allMatch(file -> slice.location().equals(ContentFileUtil.referencedDataFileLocation(file))
                                && (ContentFileUtil.isDV(file)
                                        || (file.format() == FileFormat.PARQUET && ContentFiles.isFetchedWhole(file))));
    }

    /** Returns the positions that some deletes remove, in order and once each; nothing if another engine wrote one. */
    public Optional<long[]> of(List<DeleteFile> deletes) throws IOException {
        long[] all = new long[0];
        for (DeleteFile file : deletes) {
            Path copy = Objects.requireNonNull(copies.get(file.location()));
            Optional<long[]> positions = ContentFileUtil.isDV(file)
                    ? Optional.of(PositionDeletes.vector(file, copy).toArray())
                    : PositionDeleteFile.positions(copy);
            if (positions.isEmpty()) {
                return positions;
            }
            all = all.length == 0
                    ? positions.get()
                    : LongStream.concat(Arrays.stream(all), Arrays.stream(positions.get()))
                            .sorted()
                            .distinct()
                            .toArray();
        }
        return Optional.of(all);
    }
}
