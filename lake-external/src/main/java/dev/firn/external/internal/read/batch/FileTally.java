package dev.firn.external.internal.read.batch;

import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordError;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What reading has found in one file: how many records, and which of them are bad. Thread-safe. */
public final class FileTally {
    /** How many of a file's rejected records are described. All are counted. */
    public static final int MAX_DESCRIBED = 1000;

    private final int index;
    private final LocalCopy file;
    private final long patience;
    private final BitSet rejected = new BitSet();
    private final TreeMap<Long, Ranked> problems = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();
    private long records;
    private long errors;
    private boolean abandoned;

    private record Ranked(int rank, RecordError problem) {}

    /** Starts a tally. Reading may stop once the file has had as many errors as its patience. */
    public FileTally(int index, LocalCopy file, long patience) {
        this.index = index;
        this.file = file;
        this.patience = patience;
    }

    /** Returns the file's index among those that are read. */
    public int index() {
        return index;
    }

    public LocalCopy file() {
        return file;
    }

    /** Returns how many records there are, good and bad. */
    public synchronized long records() {
        return records;
    }

    public synchronized long errors() {
        return errors;
    }

    /** Tells whether the file could not be read to its end. */
    public synchronized boolean isAbandoned() {
        return abandoned;
    }

    public synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    public boolean isStrict() {
        return patience == 1;
    }

    public synchronized boolean hasEnded() {
        return errors >= patience;
    }

    public synchronized void count(long more) {
        records += more;
    }

    public synchronized void warn(List<String> sentences) {
        warnings.addAll(sentences);
    }

    /**
     * Notes a bad record. If it has several errors, the one with the lowest rank is kept, in whatever order they are
     * found.
     */
    public synchronized void reject(long row, int rank, RecordError problem) {
        if (!rejected.get(Math.toIntExact(row))) {
            rejected.set((int) row);
            errors++;
        }
        problems.merge(row, new Ranked(rank, problem), (old, found) -> found.rank() < old.rank() ? found : old);
        if (problems.size() > MAX_DESCRIBED) {
            problems.pollLastEntry();
        }
    }

    /** Notes that the last record counted, and all after it, cannot be read. */
    public synchronized void abandon(RecordError problem) {
        abandoned = true;
        reject(records, -1, problem);
    }

    /** Returns the numbers of the bad records. */
    public synchronized IntStream rejectedRows() {
        return ((BitSet) rejected.clone()).stream();
    }

    public synchronized SortedMap<Long, RecordError> problems() {
        SortedMap<Long, RecordError> byRow = new TreeMap<>();
        problems.forEach((row, ranked) -> byRow.put(row, ranked.problem()));
        return byRow;
    }
}
