package dev.firn.dynamic.internal.state;

import dev.firn.api.Field;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.delta.Lookup;
import dev.firn.dynamic.internal.delta.PlanSizes;
import dev.firn.dynamic.internal.partition.LostSources;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.rows.RefreshStrategies;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Rows that an operator keeps between refreshes, so that it need not read its input again. They follow from the sources
 * alone, so they can be dropped and computed again at any time.
 */
interface OperatorState {
    /** Returns the state that an operator could keep. */
    static Optional<OperatorState> of(Plan operator) {
        Optional<OperatorState> state = switch (DeltaRule.of(operator)) {
            case GROUPS -> Optional.of(new GroupState((Plan.Aggregate) operator));
            case OUTER_JOIN -> MatchState.of((Plan.Join) operator);
            case FIRST_ROWS -> FirstRowsState.of((Plan.Sort) operator);
            default -> Optional.empty();
        };
        return state.filter(OperatorState::canStore);
    }

    /** Tells whether a table gives the rows back exactly, and they depend on no enclosing query. */
    default boolean canStore() {
        List<Field> fields = query().fields();
        return !fields.isEmpty()
                && fields.stream().allMatch(field -> HiddenColumn.canStore(field.type()))
                && Plans.outerColumns(query()).isEmpty();
    }

    /** Tells whether the operator reads enough without the state. */
    default boolean isWorthKeeping(PlanSizes sizes) {
        return sizes.isWorthState(input());
    }

    /** Tells whether to start keeping the state, given the ids of the sources that have lost rows since the last refresh. */
    default boolean isCalledFor(Set<String> shrunken) {
        return true;
    }

    /** Returns what the operator would have to read without the state. */
    Plan input();

    /** Returns the query whose result is kept. */
    Plan query();

    /** Returns how the rows are stored by key, if they are. */
    Optional<StoredGroups> groups();

    /** Returns the {@link #query}'s rows as they are stored, with any hidden columns. */
    default Plan storedRows() {
        return groups().map(groups -> groups.rows(groups.operator())).orElseGet(this::query);
    }

    /** Tells, at little cost, whether the state is worth computing. */
    default boolean mayPay(Lookup lookup) {
        return true;
    }

    /** Returns the operator's rows, given those of the {@link #query} under its columns. */
    Plan operator(Plan kept);

    /**
     * Brings a table of the kept rows up to date, and returns how they changed. Gives nothing if they cannot be those of
     * the last refresh.
     */
    default Optional<Delta> advance(RefreshStrategies table, DeltaDerivation derivation, LostSources lost) {
        return table.apply(derivation, lost).map(RefreshStrategies.Applied::change);
    }

    /** Tells whether the change that {@link #advance} returns has few rows on both its sides, if any. */
    default boolean hasNetChange() {
        return false;
    }

    /** Returns what is kept, as a noun phrase. */
    String description();
}
