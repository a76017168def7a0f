package dev.firn.engine.internal.pages;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * Finds the rows of a file that may hold some keys: row groups by their bounds, then {@link Zones}, then values. It
 * gives up early where DuckDB's scan would be as fast, which is when the rows are many or the column is not clustered.
 */
public final class KeySearch {
    /** A search compares at most one in this many of the rows that a scan of the keys' range would read. */
    private static final int SHARE_COMPARED = 3;

    private static final int SAMPLED_CHUNKS = 3;

    private final FileChannel file;
    private final List<Candidate> candidates;
    private final AtomicLong allowedRows;

    /** A chunk whose bounds admit some keys. */
    @SuppressWarnings("ArrayRecordComponent") // Candidates are never compared.
    private record Candidate(Chunk chunk, long[] ranks, boolean nulls) {
        /** Estimates the rows that hold the keys, if the chunk has a dictionary. */
        long expectedRows() {
            long distinct = chunk.statistics.getDistinct_count();
            return distinct == 0 ? 0 : chunk.rows * Math.min(distinct, ranks.length) / distinct;
        }
    }

    private KeySearch(FileChannel file, List<Candidate> candidates, long allowedRows) {
        this.file = file;
        this.candidates = candidates;
        this.allowedRows = new AtomicLong(allowedRows);
    }

    /** Returns ascending positions, among them those of all rows that hold a key; nothing if the search gives up. */
    public static Optional<long[]> positions(PagedFile file, String column, SoughtKeys keys, Workers workers)
            throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        for (Chunk chunk : file.chunks(column)) {
            Optional<long[]> ranks = keys.compareWith(chunk.column) ? keys.ranksIn(chunk) : Optional.empty();
            if (ranks.isEmpty()) {
                return Optional.empty();
            } else if (ranks.get().length > 0 || keys.seeksNullIn(chunk)) {
                candidates.add(new Candidate(chunk, ranks.get(), keys.seeksNullIn(chunk)));
            }
        }
        if (candidates.isEmpty()) {
            return Optional.of(new long[0]);
        }
        Chunk last = candidates.get(candidates.size() - 1).chunk();
        long span = last.firstRow + last.rows - candidates.get(0).chunk().firstRow;
        long allowed = PickedRows.mostOf(span);
        if (candidates.stream().mapToLong(Candidate::expectedRows).sum() > allowed) {
            return Optional.empty();
        }
        try (FileChannel channel = file.open()) {
            KeySearch search = new KeySearch(channel, candidates, allowed);
            return search.estimateCompared() > Math.max(allowed, span / SHARE_COMPARED)
                    ? Optional.empty()
                    : search.positions(workers);
        }
    }

    /** Estimates the rows to compare from a few chunks, so that an unclustered column is not read whole to learn it. */
    private long estimateCompared() throws IOException {
        int samples = Math.min(SAMPLED_CHUNKS, candidates.size());
        long zones = 0;
        for (int i = 0; i < samples; i++) {
            zones += zones(candidates.get((2 * i + 1) * candidates.size() / (2 * samples)))
                    .cardinality();
        }
        return zones * Zones.ROWS * candidates.size() / samples;
    }

    private BitSet zones(Candidate candidate) throws IOException {
        return Zones.of(candidate.chunk(), file).holding(candidate.ranks(), candidate.nulls());
    }

    private Optional<long[]> positions(Workers workers) {
        int tasks = Math.min(candidates.size(), 4 * workers.threads());
        List<long[]> found = workers.map(
                tasks,
                i -> positions(candidates.subList(i * candidates.size() / tasks, (i + 1) * candidates.size() / tasks)));
        return allowedRows.get() < 0
                ? Optional.empty()
                : Optional.of(found.stream().flatMapToLong(Arrays::stream).toArray());
    }

    private long[] positions(List<Candidate> some) {
        LongStream.Builder found = LongStream.builder();
        ColumnCursor cursor = new ColumnCursor(file);
        try {
            for (int i = 0; i < some.size() && allowedRows.get() >= 0; i++) {
                BitSet zones = zones(some.get(i));
                for (int zone = zones.nextSetBit(0); zone >= 0; zone = zones.nextSetBit(zone + 1)) {
                    allowedRows.addAndGet(-compare(some.get(i), zone, cursor, found));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found.build().toArray();
    }

    /** Adds the positions of a zone's rows that have the rank of a key, and returns their number. */
    private static int compare(Candidate candidate, int zone, ColumnCursor cursor, LongStream.Builder found)
            throws IOException {
        Chunk chunk = candidate.chunk();
        int prefix = SoughtKeys.sharedPrefix(chunk);
        int end = Math.min(chunk.rows, (zone + 1) * Zones.ROWS);
        int count = 0;
        for (int row = zone * Zones.ROWS; row < end; row++) {
            PlainValues value = cursor.at(chunk, row);
            if (value == null
                    ? candidate.nulls()
                    : Arrays.binarySearch(candidate.ranks(), SoughtKeys.rank(value, prefix)) >= 0) {
                found.add(chunk.firstRow + row);
                count++;
            }
        }
        return count;
    }
}
