package dev.firn.dynamic.internal.state;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.definition.KeptState;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.delta.Lookup;
import dev.firn.dynamic.internal.partition.LostSources;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.rows.RefreshStrategies;
import dev.firn.dynamic.internal.rows.StoredRows;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One refresh's work on the {@linkplain OperatorState state} of a query. Each state is computed or brought up to date in
 * turn, from the lowest.
 *
 * <p>An operator keeps state if its input is large and the state is much smaller. The first is asked at each refresh, and
 * the second only when the state is computed whole.
 */
public final class StatefulQuery {
    private final StateCuts cuts;
    private final FrozenRegion noRegion;
    private final StateTables tables;
    private final Transaction transaction;
    private final Lookup lookup;
    private final KeptState last;
    private final Set<String> shrunken;

    private final Map<String, Long> snapshots = new HashMap<>();
    private final Set<String> declined = new HashSet<>();
    private final Map<String, IcebergTable> written = new LinkedHashMap<>();

    /** A state's rows do not agree with the change of its input. */
    public static final class Inconsistent extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Takes the state of the last refresh, which must be {@link KeptState#NONE} if that ran another query, and the ids of the sources that have lost rows since. */
    public StatefulQuery(
            BoundQuery query,
            FrozenRegion region,
            KeptState last,
            Set<String> shrunken,
            StateTables tables,
            Transaction transaction,
            Lookup lookup) {
        this.cuts = new StateCuts(query, !region.isEmpty(), lookup.sizes());
        this.shrunken = shrunken;
        this.noRegion = region.none();
        this.last = last;
        this.tables = tables;
        this.transaction = transaction;
        this.lookup = lookup;
    }

    /** Computes every state from the sources as they are. */
    public StateCuts.Cut rebuild() {
        return cuts.cut((operator, name, state) ->
                isWanted(name, state) ? Optional.of(build(name, state, UnaryOperator.identity())) : Optional.empty());
    }

    /**
     * Applies the sources' changes to every state, and tells the derivation of the result. A state that is missing is
     * first computed as it was at the last refresh. One that lost files affect can only be kept by its groups.
     *
     * @throws Inconsistent if a state was not that of the last refresh
     */
    public StateCuts.Cut advance(DeltaDerivation derivation, LostSources lost) {
        return cuts.cut((operator, name, state) -> {
            boolean intact = !lost.affects(state.query());
            return tables.at(name, last)
                    .filter(table -> intact || state.groups().isPresent())
                    .or(() -> {
                        if (isWanted(name, state) && intact) {
                            build(name, state, derivation::before);
                        }
                        return Optional.ofNullable(written.get(name));
                    })
                    .map(table -> advance(name, state, table, derivation, lost));
        });
    }

    /** Returns what is kept, and drops the tables that hold none of it. */
    public KeptState finish() {
        KeptState kept = new KeptState(snapshots, declined);
        tables.keepOnly(kept);
        return kept;
    }

    /** Returns the tables that were computed or changed. */
    public List<IcebergTable> written() {
        return List.copyOf(written.values());
    }

    private boolean isWanted(String name, OperatorState state) {
        if (!state.isWorthKeeping(lookup.sizes())) {
            return false;
        } else if (!last.snapshots().containsKey(name)
                && !last.declined().contains(name)
                && !state.isCalledFor(shrunken)) {
            return false;
        }
        boolean wanted =
                last.snapshots().containsKey(name) || (!last.declined().contains(name) && state.mayPay(lookup));
        if (!wanted) {
            declined.add(name);
        }
        return wanted;
    }

    /** Computes a state over some version of its input, stores it if it is small enough, and returns its rows. */
    private Plan build(String name, OperatorState state, UnaryOperator<Plan> version) {
        List<Column> columns = state.query().output();
        Materialized rows = lookup.workspace().materialize(version.apply(state.storedRows()));
        if (lookup.sizes().isReduction(rows.rowCount(), lookup.sizes().rowsRead(state.input()))) {
            IcebergTable table = tables.forWriting(name, columns);
            StoredRows stored = strategies(state, table).stored();
            stored.overwrite(rows.scan(), Optional.empty());
            // No rows in the place of none make no snapshot, and the table is of use all the same.
            written.put(name, stage(name, table, stored));
        } else {
            declined.add(name);
        }
        Plan scan = rows.scan();
        return Plans.select(scan, scan.output().subList(0, columns.size()));
    }

    private Plan advance(
            String name, OperatorState state, IcebergTable table, DeltaDerivation derivation, LostSources lost) {
        RefreshStrategies strategies = strategies(state, table);
        Delta change = state.advance(strategies, derivation, lost).orElseThrow(Inconsistent::new);
        derivation.follow(TableSource.of(table), change, state.hasNetChange());
        return Plan.Scan.of(TableSource.of(stage(name, table, strategies.stored())));
    }

    private RefreshStrategies strategies(OperatorState state, IcebergTable table) {
        return new RefreshStrategies(state.query(), state.groups(), noRegion, table, transaction, lookup.workspace());
    }

    private IcebergTable stage(String name, IcebergTable before, StoredRows stored) {
        IcebergTable after = stored.stage(Map.of());
        snapshots.put(name, after.version());
        if (after.version() != before.version()) {
            written.put(name, after);
        }
        return after;
    }
}
