package dev.firn.dml.internal.write;

import dev.firn.api.Position;
import dev.firn.api.spi.Lists;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.syntax.MergeClause.Action;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionParameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Applies the latest change for each key to a table: a MERGE whose source is first made unique. */
public final class KeyedChanges {
    private final TargetTable target;
    private final StatementContext context;
    private final CallSite site;

    /** By ordinal, the values that the changes give, in the columns' own types. */
    private final Map<Integer, Assignment> given = new LinkedHashMap<>();

    /**
     * Changes to rows.
     *
     * @param rows start with a value for each of the ordinals
     * @param key ordinals of the table's columns, as is the ordering
     * @param deleted a condition on the rows
     * @param arrival orders the changes to one key that have the same ordering value
     */
    public record Changes(
            Plan rows,
            List<Integer> ordinals,
            List<Integer> key,
            Optional<Integer> ordering,
            Expr deleted,
            Column arrival) {}

    /** The target must be {@linkplain TargetTable#withLineage with lineage}. */
    public KeyedChanges(TargetTable target, StatementContext context) {
        this.target = target;
        this.context = context;
        this.site = context.binder().site(Position.NONE);
    }

    /** Stages the changes, and returns how many rows they inserted, updated and deleted. */
    public long apply(Changes changes) {
        for (int ordinal : changes.ordinals()) {
            Expr value = changes.rows().output().get(given.size()).reference();
            given.put(
                    ordinal,
                    new Assignment(target.values().get(ordinal).copy(), target.assign(value, ordinal, Position.NONE)));
        }
        Expr isNew = new Expr.IsNull(target.address().get(1).reference());
        List<Expr> values = IntStream.range(0, target.values().size())
                .mapToObj(ordinal -> given.containsKey(ordinal)
                        ? value(ordinal)
                        : new Expr.Case(
                                List.of(isNew),
                                List.of(target.defaultOf(ordinal, Position.NONE)),
                                stored(ordinal),
                                stored(ordinal).type()))
                .toList();
        Expr action = Exprs.when(
                changes.deleted(),
                RowChanges.code(Action.DELETE),
                Exprs.when(isNew, RowChanges.code(Action.INSERT), RowChanges.code(Action.UPDATE)));
        Expr stale = changes.ordering()
                .map(ordinal -> Exprs.notDistinct(
                        site.compare(Expr.Operator.LESS, value(ordinal), stored(ordinal)), Exprs.TRUE))
                .orElse(Exprs.FALSE);
        Expr on = Exprs.and(changes.key().stream()
                .map(ordinal -> site.compare(Expr.Operator.NOT_DISTINCT, stored(ordinal), value(ordinal)))
                .toList());

        JoinSides sides =
                JoinSides.narrowed(target, latest(changes), on, Lists.prepend(action, values), context.workspace());
        Optional<DeletedKeys> deleted = changes.ordering()
                .map(ordering -> new DeletedKeys(
                        target.table(), changes.key(), ordering, sides.partners(), this::column, context));
        Plan current = deleted.map(keys -> keys.withoutOlder(sides.partners())).orElse(sides.partners());
        Plan rows = Plans.filter(
                new Plan.Join(Plan.JoinKind.RIGHT, sides.target(), current, on),
                new Expr.Not(Exprs.or(stale, Exprs.and(isNew, changes.deleted()))));
        long count = new RowChanges(target, rows, action, values, context)
                .apply(SessionParameter.ERROR_ON_NONDETERMINISTIC_MERGE, Position.NONE)
                .total();
        deleted.ifPresent(keys -> {
            if (!changes.deleted().equals(Exprs.FALSE)) {
                keys.add(Plans.filter(sides.partners(), changes.deleted()), target);
            }
            keys.requireUnchanged();
        });
        return count;
    }

    private Plan latest(Changes changes) {
        List<SortKey> order = new ArrayList<>();
        changes.ordering().ifPresent(ordinal -> order.add(new SortKey(site.sortable(value(ordinal)), true, false)));
        order.add(new SortKey(changes.arrival().reference(), true, false));
        List<Expr> key = changes.key().stream()
                .map(ordinal -> site.comparable(value(ordinal)))
                .toList();
        Assignment rank = Assignment.of("RANK", new Expr.Window(RowChanges.ROW_NUMBER, key, order));
        return Plans.filter(
                new Plan.Window(Plans.extend(changes.rows(), List.copyOf(given.values())), List.of(rank)),
                Exprs.equal(rank.column().reference(), Exprs.of(1)));
    }

    private Expr value(int ordinal) {
        return column(ordinal).reference();
    }

    private Column column(int ordinal) {
        return Objects.requireNonNull(given.get(ordinal)).column();
    }

    private Expr stored(int ordinal) {
        return target.values().get(ordinal).reference();
    }
}
