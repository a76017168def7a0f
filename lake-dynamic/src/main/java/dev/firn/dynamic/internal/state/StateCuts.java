package dev.firn.dynamic.internal.state;

import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.cost.StoredSizes;
import dev.firn.dynamic.internal.definition.KeptState;
import dev.firn.dynamic.internal.delta.PlanSizes;
import dev.firn.dynamic.internal.fold.AggregateFold;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.rows.RefreshStrategies;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanEncoding;
import dev.firn.sql.spi.plan.Plans;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/** The places where a query can be cut, so that the operators above read an {@link OperatorState} as they read a table. */
public final class StateCuts {
    private final BoundQuery query;
    private final boolean frozen;
    private final PlanSizes sizes;

    /** Each operator's place in the query, which names its state. */
    private final IdentityHashMap<Plan, Integer> numbers = new IdentityHashMap<>();

    /** The query over its state, as {@link RefreshStrategies} takes it. */
    public record Cut(Plan plan, Optional<StoredGroups> groups) {}

    /** Finds the rows of one state, under any columns; nothing if the operator is to do without. */
    interface Step {
        Optional<Plan> rows(Plan operator, String name, OperatorState state);
    }

    /** A table that has frozen rows keeps no state for its top groups. */
    public StateCuts(BoundQuery query, boolean frozen, PlanSizes sizes) {
        this.sizes = sizes;
        this.query = query;
        this.frozen = frozen;
        Plans.walk(query.plan(), operator -> numbers.putIfAbsent(operator, numbers.size()));
    }

    /** Says, for the operators that can keep state, what they keep. It reads no data file. */
    public IdentityHashMap<Plan, String> describe(KeptState kept, Function<String, Optional<IcebergTable>> tables) {
        IdentityHashMap<Plan, String> descriptions = new IdentityHashMap<>();
        cut((operator, name, state) -> {
            Optional<TableSource> rows = Optional.of(name)
                    .filter(kept.snapshots()::containsKey)
                    .flatMap(tables)
                    .map(TableSource::of);
            if (rows.isPresent() || state.isCalledFor(Set.of())) {
                String note = rows.map(table -> "keeps " + state.description() + ", in " + size(table.table()))
                        .orElseGet(() -> kept.declined().contains(name)
                                ? "keeps none, as " + state.description() + " would not be much less than its input"
                                : "can keep " + state.description() + " once its input is large");
                descriptions.merge(operator, note, (first, second) -> first + "; " + second);
            }
            return rows.map(Plan.Scan::of);
        });
        return descriptions;
    }

    private static String size(IcebergTable table) {
        Map<String, String> summary = table.snapshot().map(Snapshot::summary).orElse(Map.of());
        return StoredSizes.rows(table) + " rows and " + summary.getOrDefault(SnapshotSummary.TOTAL_FILE_SIZE_PROP, "0")
                + " bytes";
    }

    /** Returns the query with each state that the step gives in the place of all that is below it. */
    Cut cut(Step step) {
        if (!query.isIncremental()) {
            return new Cut(query.plan(), query.groups());
        }
        Optional<Plan> top = query.groups().map(StoredGroups::original);
        Plan plan = new Rewrite(step, top).apply(query.plan());
        return new Cut(
                plan,
                top.flatMap(original -> StoredGroups.of(plan, true)
                        .map(groups ->
                                withState(frozen ? groups : withPartials(groups, original, step), original, step))));
    }

    /** The top groups are folded in the table itself, unless HAVING leaves some of them out of it. */
    private StoredGroups withState(StoredGroups groups, Plan original, Step step) {
        return groups.fold().isPresent() || frozen || !(groups.operator() instanceof Plan.Aggregate)
                ? groups
                : OperatorState.of(groups.operator())
                        .filter(state ->
                                state.groups().flatMap(StoredGroups::fold).isPresent())
                        .flatMap(state -> over(original, state, step))
                        .map(groups::withOperator)
                        .orElse(groups);
    }

    private Optional<Plan> over(Plan original, OperatorState plain, Step step) {
        OperatorState state =
                plain instanceof GroupState kept ? kept.with(groups -> withPartials(groups, original, step)) : plain;
        return step.rows(original, name(prefix(original), state), state)
                .map(rows -> state.operator(Plans.as(rows, state.query().output())));
    }

    /** Folds groups from partial aggregates, if the step gives those. */
    private StoredGroups withPartials(StoredGroups groups, Plan original, Step step) {
        if (!(groups.fold().orElse(null) instanceof AggregateFold fold)) {
            return groups;
        }
        return PartialState.of(fold.aggregation(), sizes)
                .flatMap(state -> step.rows(original, name(partialPrefix(original, state), state), state)
                        .map(rows -> state.operator(Plans.as(rows, state.query().output())))
                        .map(input -> groups.withFold(fold.over(input, state.merged()))))
                .orElse(groups);
    }

    /** A name stands for one list of column types, so a table of that name can always be written. */
    private static String name(String prefix, OperatorState state) {
        String types = state.storedRows().output().stream()
                .map(column -> PlanEncoding.of(column.type()))
                .collect(Collectors.joining(",", state.query().output().size() + ":", ""));
        UUID digest = UUID.nameUUIDFromBytes(types.getBytes(StandardCharsets.UTF_8));
        return prefix + Long.toHexString(digest.getLeastSignificantBits());
    }

    private String prefix(Plan operator) {
        return "STATE_" + numbers.get(operator) + "_";
    }

    /** Which inputs count as dimensions depends on their sizes, so the name says which do. */
    private String partialPrefix(Plan operator, PartialState state) {
        return "STATE_" + numbers.get(operator) + "P" + state.dimensionOrdinals() + "_";
    }

    /** Returns the sizes of a table and of the state that it keeps. */
    public StoredSizes sizes(IcebergTable rows, KeptState kept, StateTables tables) {
        Function<String, Optional<IcebergTable>> withPrefix = prefix -> kept.snapshots().keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .findFirst()
                .flatMap(name -> tables.at(name, kept));
        IdentityHashMap<Plan, IcebergTable> implied = new IdentityHashMap<>();
        return new StoredSizes(
                rows,
                operator -> Optional.ofNullable(implied.get(operator)).or(() -> withPrefix.apply(prefix(operator))),
                aggregate -> PartialState.of(aggregate, sizes)
                        .flatMap(state -> withPrefix
                                .apply(partialPrefix(aggregate, state))
                                .map(table -> {
                                    implied.put(state.partials(), table);
                                    return state.operator(state.partials());
                                }))
                        .orElseGet(aggregate::input),
                join -> withPrefix
                        .apply(prefix(join))
                        .flatMap(table -> MatchState.of(join).map(state -> {
                            implied.put(state.query().inputs().get(0), table);
                            return state.operator(state.query());
                        })));
    }

    private final class Rewrite implements UnaryOperator<Plan> {
        private final Step step;
        private final IdentityHashMap<Plan, Plan> done = new IdentityHashMap<>();
        private final Set<Plan> spared = Collections.newSetFromMap(new IdentityHashMap<>());

        Rewrite(Step step, Optional<Plan> top) {
            this.step = step;
            top.ifPresent(spared::add);
        }

        @Override
        public Plan apply(Plan original) {
            Plan result = done.get(original);
            if (result == null) {
                Plan operator = original.with(this, expr -> Exprs.withSubplans(expr, this));
                result = spared.contains(original)
                        ? operator
                        : OperatorState.of(operator)
                                .flatMap(state -> over(original, state, step))
                                .orElse(operator);
                done.put(original, result);
            }
            return result;
        }
    }
}
