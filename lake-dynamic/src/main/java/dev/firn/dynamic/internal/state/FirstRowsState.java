package dev.firn.dynamic.internal.state;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.delta.PlanSizes;
import dev.firn.dynamic.internal.partition.LostSources;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.rows.RefreshStrategies;
import dev.firn.dynamic.internal.rows.StoredRows;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The first rows of a LIMIT's input, with more in reserve than it asks for. Only changes that sort among them matter, and
 * the input is read again only when deletes have used up the reserve.
 *
 * <p>The input is given one more row, which sorts last. While the kept rows include it, they are the whole input.
 */
final class FirstRowsState implements OperatorState {
    private static final long LEAST_RESERVE = 100;

    private final Plan.Sort sort;
    private final Column isEnd = Column.of("IS_END", SqlType.BOOLEAN);
    private final List<SortKey> order = new ArrayList<>(List.of(SortKey.ascending(isEnd.reference())));
    private final Plan marked;
    private final long needed;
    private final long capacity;

    private FirstRowsState(Plan.Sort sort) {
        List<Assignment> more = new ArrayList<>();
        for (SortKey key : sort.keys()) {
            if (key.key() instanceof Expr.Reference) {
                order.add(key);
            } else {
                more.add(Assignment.of("KEY", key.key()));
                order.add(key.withKey(more.get(more.size() - 1).column().reference()));
            }
        }
        this.sort = sort;
        this.marked = Plans.extend(sort.input(), Lists.append(more, new Assignment(isEnd, Exprs.FALSE)));
        this.needed = sort.limit().orElseThrow() + sort.offset();
        this.capacity = needed + Math.max(LEAST_RESERVE, needed / 4);
    }

    /** Returns the state of a sort by all its columns, if it has a limit that leaves room for a reserve. */
    static Optional<OperatorState> of(Plan.Sort sort) {
        return sort.limit().orElse(Long.MAX_VALUE) < Integer.MAX_VALUE && sort.offset() < Integer.MAX_VALUE
                ? Optional.of(new FirstRowsState(sort))
                : Optional.empty();
    }

    @Override
    public Plan input() {
        return sort.input();
    }

    /** The change of a window or a join takes many statements, so such an input must be larger than a plain one. */
    @Override
    public boolean isWorthKeeping(PlanSizes sizes) {
        Plan source = sort.input();
        while (DeltaRule.of(source) == DeltaRule.ROW_WISE) {
            source = source.inputs().get(0);
        }
        return source instanceof Plan.Scan ? sizes.isWorthState(source) : sizes.isWorthDeriving(source);
    }

    @Override
    public Plan query() {
        List<Expr> end = marked.output().stream()
                .<Expr>map(column -> column.equals(isEnd) ? Exprs.TRUE : Exprs.nullOf(column.type()))
                .toList();
        // The input's own sort leaves the mark out, so that the warehouse can skip rows by the query's first key.
        Plan rows = new Plan.Sort(marked, order.subList(1, order.size()), OptionalLong.of(capacity), 0);
        return first(List.of(rows, new Plan.Values(marked.output(), List.of(end))));
    }

    private Plan first(List<Plan> parts) {
        return new Plan.Sort(Plans.unionAll(parts, marked.output()), order, OptionalLong.of(capacity), 0);
    }

    @Override
    public Optional<StoredGroups> groups() {
        return Optional.empty();
    }

    @Override
    public Plan operator(Plan kept) {
        Plan rows = Plans.select(Plans.filter(kept, new Expr.Not(isEnd.reference())), sort.output());
        return sort.with(input -> rows, expr -> expr);
    }

    @Override
    public Optional<Delta> advance(RefreshStrategies table, DeltaDerivation derivation, LostSources lost) {
        StoredRows stored = table.stored();
        Plan old = Plans.as(stored.values(stored.addressed()), marked.output());
        Delta change = derivation.settle(derivation.of(marked).mapTogether(rows -> notAfter(old, rows)));
        if (change.isEmpty()) {
            return Optional.of(Delta.NONE);
        }
        Workspace workspace = derivation.workspace();
        Plan left = change.removed().map(rows -> Plans.exceptAll(old, rows)).orElse(old);
        Materialized fresh = workspace.materialize(
                first(Stream.concat(Stream.of(left), change.added().stream()).toList()));
        if (fresh.rowCount() < needed && !hasEnd(fresh, workspace)) {
            fresh = workspace.materialize(query());
        }
        stored.overwrite(fresh.scan(), Optional.empty());
        return Optional.of(new Delta(Optional.of(fresh.scan()), Optional.of(old)));
    }

    private boolean hasEnd(Materialized rows, Workspace workspace) {
        return workspace.count(Plans.filter(Plans.as(rows.scan(), marked.output()), isEnd.reference())) > 0;
    }

    /** Keeps the rows that do not sort after the last kept one. */
    private Plan notAfter(Plan kept, Plan rows) {
        List<SortKey> backwards = order.stream()
                .map(key -> new SortKey(key.key(), !key.descending(), !key.nullsFirst()))
                .toList();
        Plan last = Plans.renamed(new Plan.Sort(kept, backwards, OptionalLong.of(1), 0));
        Map<Column, Expr> ofLast = Exprs.mapping(marked.output(), last.output());
        List<Expr> differs = new ArrayList<>();
        List<Expr> precedes = new ArrayList<>();
        for (SortKey key : order) {
            Expr bound = Exprs.substitute(key.key(), ofLast);
            Expr.Operator earlier = key.descending() ? Expr.Operator.GREATER : Expr.Operator.LESS;
            differs.add(new Expr.Not(Exprs.notDistinct(key.key(), bound)));
            precedes.add(Exprs.or(
                    new Expr.IsNull(key.nullsFirst() ? key.key() : bound),
                    new Expr.Comparison(earlier, key.key(), bound)));
        }
        Expr inside = new Expr.Case(differs, precedes, Exprs.TRUE, SqlType.BOOLEAN);
        return Plans.select(
                Plans.filter(new Plan.Join(Plan.JoinKind.INNER, rows, last, Exprs.TRUE), inside), rows.output());
    }

    @Override
    public String description() {
        return "its first " + capacity + " rows";
    }
}
