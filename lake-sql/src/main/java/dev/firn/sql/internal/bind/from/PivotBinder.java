package dev.firn.sql.internal.bind.from;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.internal.bind.aggregation.Grouping;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.bind.expression.StarExpansion;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.TableReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Binds PIVOT, as one filtered aggregate for each value, and UNPIVOT, as a join to the names of the columns. */
final class PivotBinder {
    private static final int MAX_COLUMNS = 10_000;

    private final BindContext context;
    private final NameFrame frame;
    private final BoundFrom source;
    private final ExpressionBinder expressions;

    PivotBinder(BindContext context, NameFrame frame, BoundFrom source) {
        this.context = context;
        this.frame = frame;
        this.source = source;
        this.expressions = context.in(frame.enter(source.scope()));
    }

    BoundFrom pivot(TableReference.Pivot pivot) {
        CallSite site = context.site(pivot.aggregate().value().position());
        Expr aggregate = expressions.bind(pivot.aggregate().value());
        if (!aggregate.anyMatch(Expr.Aggregate.class::isInstance)
                || aggregate.anyMatch(Expr.Window.class::isInstance)) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "PIVOT needs an aggregate");
        }
        Expr column = expressions.bind(new Node.ColumnName(
                Name.of(pivot.column().name()), pivot.column().position()));
        Set<Column> consumed = new HashSet<>(Exprs.columns(aggregate));
        consumed.addAll(Exprs.columns(column));
        List<Assignment> output = others(consumed);
        Grouping grouping = new Grouping(
                source.plan(), List.of(output.stream().map(Assignment::value).toList()));

        String suffix =
                pivot.aggregate().alias().map(alias -> "_" + alias.name()).orElse("");
        Optional<Expr> fallback = pivot.fallback().map(context::constant);
        for (StarExpansion.Item value : values(site, pivot, column)) {
            Expr matches = site.compare(Expr.Operator.NOT_DISTINCT, column, value.value());
            Expr cell = grouping.rewrite(restricted(aggregate, matches), site);
            output.add(Assignment.of(
                    value.name() + suffix,
                    fallback.map(other -> site.call("COALESCE", cell, other)).orElse(cell)));
        }
        return result(new Plan.Project(grouping.plan(), output));
    }

    private List<Assignment> others(Set<Column> consumed) {
        List<Assignment> others = new ArrayList<>();
        source.scope().visible().stream()
                .filter(entry -> !consumed.contains(entry.column()))
                .forEach(entry ->
                        others.add(Assignment.of(entry.name(), entry.column().reference())));
        return others;
    }

    private static BoundFrom result(Plan plan) {
        return new BoundFrom(plan, Scope.of(plan.output()));
    }

    private static Expr restricted(Expr expr, Expr condition) {
        return expr instanceof Expr.Aggregate a
                ? a.withFilter(Exprs.and(a.filter(), condition))
                : expr.withOperands(operand -> restricted(operand, condition));
    }

    private List<StarExpansion.Item> values(CallSite site, TableReference.Pivot pivot, Expr column) {
        if (!pivot.values().isEmpty()) {
            return pivot.values().stream()
                    .map(item -> {
                        Expr.Constant value = context.constant(item.value());
                        return new StarExpansion.Item(
                                item.alias().map(Identifier::name).orElseGet(() -> label(value)), value);
                    })
                    .toList();
        }
        Plan found = pivot.subquery()
                .map(query -> context.query(query, frame))
                .orElseGet(() -> distinctValues(site, pivot, column));
        if (found.output().size() != 1 || !Plans.outerColumns(found).isEmpty()) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "The values of a PIVOT must be one uncorrelated column");
        }
        SqlType type = found.output().get(0).type();
        List<StarExpansion.Item> values = context.resolver().evaluate(inOrder(site, found)).stream()
                .map(row -> new Expr.Constant(row.get(0), type))
                .distinct()
                .map(value -> new StarExpansion.Item(label(value), value))
                .toList();
        if (values.size() > MAX_COLUMNS) {
            throw site.error(ErrorCode.LIMIT_EXCEEDED, "PIVOT would make more than " + MAX_COLUMNS + " columns");
        }
        return values;
    }

    /**
     * Sorts the pivot values, so that the result's columns keep their order from run to run even if their query names
     * no order.
     */
    private static Plan inOrder(CallSite site, Plan values) {
        Plan below = values;
        while (below instanceof Plan.Project project) {
            below = project.input();
        }
        if (below instanceof Plan.Sort sort && !sort.keys().isEmpty()) {
            return values;
        }
        SortKey key = SortKey.ascending(site.sortable(values.output().get(0).reference()));
        return new Plan.Sort(values, List.of(key), OptionalLong.empty(), 0);
    }

    private Plan distinctValues(CallSite site, TableReference.Pivot pivot, Expr column) {
        Grouping grouping = new Grouping(source.plan(), List.of(List.of(column)));
        List<SortKey> order = new ArrayList<>(
                pivot.anyOrder().stream().map(expressions::sortKey).toList());
        order.add(SortKey.ascending(column));
        order.replaceAll(key -> key.withKey(site.sortable(grouping.rewrite(key.key(), site))));
        Expr value = grouping.rewrite(column, site);
        Plan sorted = new Plan.Sort(grouping.plan(), order, OptionalLong.of(MAX_COLUMNS + 1), 0);
        return new Plan.Project(sorted, List.of(Assignment.of("VALUE", value)));
    }

    /** Returns the name of a pivot column: its value as a literal, quotes included. */
    private static String label(Expr.Constant constant) {
        Object value = constant.value();
        if (value == null) {
            return "NULL";
        }
        String text = ValueText.of(value);
        return value instanceof Number
                ? text
                : value instanceof Boolean ? text.toUpperCase(Locale.ROOT) : "'" + text + "'";
    }

    BoundFrom unpivot(TableReference.Unpivot unpivot) {
        CallSite site = context.site(unpivot.value().position());
        Set<Column> consumed = new HashSet<>();
        List<Expr> cells = new ArrayList<>();
        List<List<Expr>> names = new ArrayList<>();
        for (Query.Item item : unpivot.columns()) {
            if (!(item.value() instanceof Node.ColumnName column)) {
                throw context.error(
                        ErrorCode.INVALID_STATEMENT,
                        "UNPIVOT takes columns",
                        item.value().position());
            }
            cells.add(expressions.bind(column));
            consumed.addAll(Exprs.columns(cells.get(cells.size() - 1)));
            names.add(List.of(
                    Exprs.of(names.size()),
                    Exprs.of(item.alias()
                            .map(Identifier::name)
                            .orElse(column.name().last()))));
        }
        Column number = Column.of("NUMBER", SqlType.BIGINT);
        Column name = Column.of(unpivot.name().name(), SqlType.VARCHAR);
        List<Expr> unified = site.unify(cells);
        SqlType type = unified.get(0).type();
        List<Expr> chosen = names.stream()
                .map(row -> Exprs.equal(number.reference(), row.get(0)))
                .toList();
        Assignment value =
                Assignment.of(unpivot.value().name(), new Expr.Case(chosen, unified, Exprs.nullOf(type), type));

        List<Assignment> output = others(consumed);
        output.add(Assignment.keep(name));
        output.add(value);
        Plan crossed = new Plan.Join(
                Plan.JoinKind.INNER, source.plan(), new Plan.Values(List.of(number, name), names), Exprs.TRUE);
        Expr kept = unpivot.includeNulls()
                ? Exprs.TRUE
                : Exprs.isNotNull(value.column().reference());
        return result(Plans.filter(new Plan.Project(crossed, output), kept));
    }
}
