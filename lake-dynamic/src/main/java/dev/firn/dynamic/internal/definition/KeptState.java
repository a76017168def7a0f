package dev.firn.dynamic.internal.definition;

import java.util.Map;
import java.util.Set;

/**
 * The state tables that belong to a {@link Frontier}. An operator that it does not name has yet to be considered.
 *
 * @param snapshots for each state table, by name, the snapshot that holds the operator's rows at the frontier
 * @param declined the state that was found to cost more than it saves
 */
public record KeptState(Map<String, Long> snapshots, Set<String> declined) {
    public static final KeptState NONE = new KeptState(Map.of(), Set.of());
}
