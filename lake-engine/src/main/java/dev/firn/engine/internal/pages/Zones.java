package dev.firn.engine.internal.pages;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The least and greatest {@linkplain SoughtKeys rank} in each block of a chunk's rows. They are found by reading the
 * chunk once, and then kept, as a data file never changes.
 */
final class Zones {
    static final int ROWS = 512;

    private static final Cache<Chunk, Zones> KNOWN = Caffeine.newBuilder()
            .weakKeys()
            .maximumWeight(2_000_000)
            .<Chunk, Zones>weigher((chunk, zones) -> zones.count() + 16)
            .executor(Runnable::run)
            .build();

    private final long[] least;
    private final long[] greatest;
    private final BitSet withNull = new BitSet();

    private Zones(Chunk chunk, ColumnCursor cursor) throws IOException {
        least = new long[(chunk.rows + ROWS - 1) / ROWS];
        greatest = new long[least.length];
        Arrays.fill(least, Long.MAX_VALUE);
        Arrays.fill(greatest, Long.MIN_VALUE);
        int prefix = SoughtKeys.sharedPrefix(chunk);
        for (int row = 0; row < chunk.rows; row++) {
            PlainValues value = cursor.at(chunk, row);
            int zone = row / ROWS;
            if (value == null) {
                withNull.set(zone);
            } else {
                long rank = SoughtKeys.rank(value, prefix);
                least[zone] = Math.min(least[zone], rank);
                greatest[zone] = Math.max(greatest[zone], rank);
            }
        }
    }

    static Zones of(Chunk chunk, FileChannel file) throws IOException {
        Zones zones = KNOWN.getIfPresent(chunk);
        if (zones == null) {
            zones = new Zones(chunk, new ColumnCursor(file));
            KNOWN.put(chunk, zones);
        }
        return zones;
    }

    int count() {
        return least.length;
    }

    /** Returns the zones that may hold one of some sorted ranks or, if asked, a NULL. */
    BitSet holding(long[] ranks, boolean nulls) {
        BitSet zones = nulls ? (BitSet) withNull.clone() : new BitSet();
        for (int zone = 0; zone < count(); zone++) {
            int first = SoughtKeys.firstFrom(ranks, least[zone]);
            if (first < ranks.length && ranks[first] <= greatest[zone]) {
                zones.set(zone);
            }
        }
        return zones;
    }
}
