package dev.firn.dynamic.internal.table;

import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a dynamic table's rows were computed from. It commits with them.
 *
 * @param fingerprint of the bound query, which changes when the same text comes to mean something else
 * @param sources the version of each table that the query reads, by object id
 * @param snapshot the table's own snapshot after the refresh
 */
public record Frontier(Instant dataTimestamp, String fingerprint, Map<String, Long> sources, long snapshot) {
    /** Returns the entries by which a snapshot's summary shows other engines where its rows come from. */
    public static Map<String, String> summary(Instant dataTimestamp, Map<String, Long> sources) {
        return Map.of(
                "firn.data-timestamp",
                dataTimestamp.toString(),
                "firn.source-snapshots",
                new TreeMap<>(sources).entrySet().stream().map(Object::toString).collect(Collectors.joining(",")));
    }
}
