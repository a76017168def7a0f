package dev.firn.dml.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.MergeClause;
import dev.firn.sql.spi.syntax.MergeClause.Action;
import dev.firn.sql.spi.syntax.MergeClause.Match;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionParameter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** MERGE: one join, in which each pair of rows takes the first clause that holds for it. */
public final class Merge {
    private final Statement.Merge merge;
    private final StatementContext context;
    private final Binder binder;
    private final TargetTable target;
    private final ClauseBinder clauseBinder;
    private final BoundFrom source;
    private final Assignment inSource = Assignment.of("IN_SOURCE", Exprs.TRUE);

    private Merge(Statement.Merge merge, StatementContext context) {
        this.merge = merge;
        this.context = context;
        this.binder = context.binder();
        this.target = TargetTable.named(merge.target().table(), context).withLineage();
        this.clauseBinder = new ClauseBinder(target, context);
        this.source = StreamMetadataColumns.exposed(binder.from(List.of(merge.source())));
    }

    public static Result execute(Statement.Merge merge, StatementContext context) {
        return new Merge(merge, context).run();
    }

    private Result run() {
        List<MergeClause> clauses = merge.clauses();
        checkReachable(clauses);
        Expr on = binder.condition(merge.on(), scope(Match.MATCHED));
        List<Expr> numbers =
                IntStream.range(0, clauses.size()).<Expr>mapToObj(Exprs::of).toList();
        Assignment clause = Assignment.of(
                "CLAUSE",
                new Expr.Case(
                        clauses.stream().map(this::holds).toList(),
                        numbers,
                        Exprs.nullOf(SqlType.BIGINT),
                        SqlType.BIGINT));
        Expr chosen = clause.column().reference();

        List<Expr> isChosen =
                numbers.stream().map(number -> Exprs.equal(chosen, number)).toList();
        List<List<Expr>> valuesByClause = clauses.stream().map(this::values).toList();
        List<Expr> values = new ArrayList<>();
        for (Column column : target.values()) {
            int ordinal = values.size();
            values.add(choose(
                    isChosen,
                    valuesByClause.stream().map(row -> row.get(ordinal)).toList(),
                    column.type()));
        }
        Expr action = choose(
                isChosen,
                clauses.stream().map(each -> RowChanges.code(each.action())).toList(),
                SqlType.BIGINT);
        return target.unlessDryRun(() -> apply(on, clause, action, values));
    }

    /** Joins the two sides, and changes the rows for which {@code clause} chooses one of the clauses. */
    private Result apply(Expr on, Assignment clause, Expr action, List<Expr> values) {
        Plan pairs = pairs(on, Lists.prepend(clause.value(), values));
        Plan rows = Plans.filter(
                Plans.extend(pairs, List.of(clause)),
                Exprs.isNotNull(clause.column().reference()));
        return result(new RowChanges(target, rows, action, values, context)
                .apply(SessionParameter.ERROR_ON_NONDETERMINISTIC_MERGE, merge.position()));
    }

    private Plan pairs(Expr on, List<Expr> readers) {
        JoinSides sides = has(Match.NOT_MATCHED_BY_SOURCE)
                ? new JoinSides(target.rows(), source.plan())
                : JoinSides.narrowed(
                        target,
                        has(Match.NOT_MATCHED) ? source.plan() : JoinSides.eligible(source.plan(), on),
                        on,
                        readers,
                        context.workspace());
        return new Plan.Join(joinKind(), sides.target(), Plans.extend(sides.partners(), List.of(inSource)), on);
    }

    private static Expr choose(List<Expr> isChosen, List<Expr> results, SqlType type) {
        int last = results.size() - 1;
        return results.stream().allMatch(results.get(last)::equals)
                ? results.get(last)
                : new Expr.Case(isChosen.subList(0, last), results.subList(0, last), results.get(last), type);
    }

    private static void checkReachable(List<MergeClause> clauses) {
        Set<Match> settled = EnumSet.noneOf(Match.class);
        for (MergeClause clause : clauses) {
            if (settled.contains(clause.match())) {
                throw ErrorCode.INVALID_STATEMENT
                        .error("This clause is unreachable, as an earlier one of its kind has no condition")
                        .at(clause.position())
                        .withRemedy("Put the clause without AND last.");
            }
            if (clause.condition().isEmpty()) {
                settled.add(clause.match());
            }
        }
    }

    private JoinKind joinKind() {
        if (has(Match.NOT_MATCHED_BY_SOURCE)) {
            return has(Match.NOT_MATCHED) ? JoinKind.FULL : JoinKind.LEFT;
        }
        return has(Match.NOT_MATCHED) ? JoinKind.RIGHT : JoinKind.INNER;
    }

    private boolean has(Match match) {
        return merge.clauses().stream().anyMatch(clause -> clause.match() == match);
    }

    /** A clause sees only the sides that its rows have. */
    private Scope scope(Match match) {
        Scope own = clauseBinder.scope(merge.target().alias());
        return switch (match) {
            case MATCHED -> own.and(source.scope());
            case NOT_MATCHED -> source.scope();
            case NOT_MATCHED_BY_SOURCE -> own;
        };
    }

    private Expr holds(MergeClause clause) {
        Expr noTarget = new Expr.IsNull(target.address().get(1).reference());
        Expr noSource = new Expr.IsNull(inSource.column().reference());
        Expr matches = switch (clause.match()) {
            case MATCHED -> new Expr.Not(Exprs.or(noTarget, noSource));
            case NOT_MATCHED -> noTarget;
            case NOT_MATCHED_BY_SOURCE -> noSource;
        };
        // Unlike AND, this keeps the condition from failing on rows that the clause is not about.
        return clause.condition()
                .map(condition -> Exprs.when(matches, binder.condition(condition, scope(clause.match())), Exprs.FALSE))
                .orElse(matches);
    }

    private List<Expr> values(MergeClause clause) {
        Scope scope = scope(clause.match());
        if (clause.byName()) {
            if (clause.match() == Match.NOT_MATCHED_BY_SOURCE) {
                throw ErrorCode.INVALID_STATEMENT
                        .error("ALL BY NAME needs a source row, and this clause has none")
                        .at(clause.position());
            }
            return clauseBinder.byName(source.scope(), clause.position());
        }
        return switch (clause.action()) {
            case INSERT ->
                clauseBinder.inserted(target.ordinals(clause.columns()), clause.values(), scope, clause.position());
            case UPDATE ->
                clauseBinder.updated(clause.settings(), merge.target().alias(), scope);
            case DELETE ->
                target.values().stream()
                        .<Expr>map(column -> Exprs.nullOf(column.type()))
                        .toList();
        };
    }

    private Result result(RowChanges.Applied applied) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Action action : List.of(Action.INSERT, Action.UPDATE, Action.DELETE)) {
            if (merge.clauses().stream().anyMatch(clause -> clause.action() == action)) {
                String label = switch (action) {
                    case INSERT -> RowCounts.INSERTED;
                    case UPDATE -> RowCounts.UPDATED;
                    case DELETE -> RowCounts.DELETED;
                };
                counts.put(label, applied.rows(action));
            }
        }
        return Result.counts(counts, applied.total());
    }
}
