package dev.firn.engine.internal.deletes;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.engine.internal.parquet.Positions;
import dev.firn.engine.internal.table.FileSlice;
import java.util.Optional;
import org.apache.iceberg.DataFile;

/**
 * The positions in the delete files and deletion vectors that this process wrote last. The next delete from the same
 * data file must repeat them, and need not read them back. Thread-safe.
 */
public final class RecentDeletes {
    private static final int MOST_BYTES = 16 << 20;
    private static final int BYTES_BESIDE_POSITIONS = 500;
    private static final Cache<Key, Positions> WRITTEN = Caffeine.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<Key, Positions>weigher((key, positions) -> BYTES_BESIDE_POSITIONS + positions.bytes())
            .executor(Runnable::run)
            .build();

    /** Firn puts a random UUID in the name of a delete file, so no other content has its location. */
    private record Key(String deleteFile, String dataFile) {}

    private RecentDeletes() {}

    public static void put(String deleteFile, DataFile data, Positions positions) {
        WRITTEN.put(new Key(deleteFile, data.location()), positions);
    }

    /** Returns all the deleted positions of a data file, if they are known, and forgets them: they are being replaced. */
    public static Optional<Positions> take(FileSlice slice) {
        return slice.without().size() == 1
                ? Optional.ofNullable(
                        WRITTEN.asMap().remove(new Key(slice.without().get(0).location(), slice.location())))
                : Optional.empty();
    }
}
