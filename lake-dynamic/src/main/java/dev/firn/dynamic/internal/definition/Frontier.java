package dev.firn.dynamic.internal.definition;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/**
 * The source snapshots and the query that a dynamic table's rows were computed from. It commits with the rows.
 *
 * @param fingerprint of the bound query, which changes when the same text comes to mean something else
 * @param sources the version of each table that the query reads, by object id
 * @param frozen the condition for the rows that the refresh left alone
 * @param snapshot the table's own snapshot after the refresh
 * @param state what its operators keep, if that is known
 */
public record Frontier(
        Instant dataTimestamp,
        String fingerprint,
        Map<String, Long> sources,
        Optional<String> frozen,
        long snapshot,
        Optional<KeptState> state) {
    private static final String FROZEN = "firn.immutable-where";
    private static final String DATA_TIMESTAMP = "firn.data-timestamp";
    private static final String FINGERPRINT = "firn.query-fingerprint";
    private static final String SOURCES = "firn.source-snapshots";

    /** Makes a frontier whose state is not known, and will be computed again. */
    public Frontier(
            Instant dataTimestamp,
            String fingerprint,
            Map<String, Long> sources,
            Optional<String> frozen,
            long snapshot) {
        this(dataTimestamp, fingerprint, sources, frozen, snapshot, Optional.empty());
    }

    /** Returns this frontier as entries of a snapshot's summary, which other engines can read too. */
    public Map<String, String> summary() {
        Map<String, String> summary =
                new HashMap<>(Map.of(DATA_TIMESTAMP, dataTimestamp.toString(), FINGERPRINT, fingerprint));
        summary.put(
                SOURCES,
                new TreeMap<>(sources).entrySet().stream().map(Object::toString).collect(Collectors.joining(",")));
        frozen.ifPresent(condition -> summary.put(FROZEN, condition));
        return summary;
    }

    public Frontier withSnapshot(long other) {
        return new Frontier(dataTimestamp, fingerprint, sources, frozen, other, state);
    }

    public Frontier withState(KeptState other) {
        return new Frontier(dataTimestamp, fingerprint, sources, frozen, snapshot, Optional.of(other));
    }

    /**
     * Returns the frontier of the refresh that wrote a snapshot's rows. If that can no longer be told, it is one that no
     * query matches, so the next refresh reinitialises.
     */
    public static Frontier of(Table table, long snapshotId) {
        Snapshot snapshot = table.snapshot(snapshotId);
        while (DataOperations.REPLACE.equals(snapshot.operation())
                && snapshot.parentId() != null
                && table.snapshot(snapshot.parentId()) != null) {
            snapshot = table.snapshot(snapshot.parentId());
        }
        Map<String, String> summary = snapshot.summary();
        return new Frontier(
                Optional.ofNullable(summary.get(DATA_TIMESTAMP))
                        .map(Instant::parse)
                        .orElse(Instant.ofEpochMilli(snapshot.timestampMillis())),
                summary.getOrDefault(FINGERPRINT, ""),
                Stream.of(summary.getOrDefault(SOURCES, "").split(","))
                        .filter(entry -> !entry.isEmpty())
                        .map(entry -> entry.split("=", 2))
                        .collect(Collectors.toMap(entry -> entry[0], entry -> Long.valueOf(entry[1]))),
                Optional.ofNullable(summary.get(FROZEN)),
                snapshot.snapshotId());
    }
}
