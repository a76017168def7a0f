package dev.firn.sql.internal.bind.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.bind.aggregation.Grouping;
import dev.firn.sql.internal.bind.aggregation.Windowing;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.bind.from.JoinBinder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds one SELECT block, with the ORDER BY that follows it. */
final class SelectBinder {
    private final BindContext context;
    private final Query.Select select;
    private final BoundFrom source;
    private final NameFrame frame;
    private final SelectList items;
    private final ExpressionBinder expressions;
    private final Windowing windows = new Windowing();
    private Optional<Grouping> grouping = Optional.empty();

    /** Rows that are still to be sorted, by keys over columns that may lie beyond the visible ones. */
    record Unsorted(Plan plan, List<Column> visible, List<SortKey> keys) {}

    SelectBinder(BindContext context, NameFrame enclosing, Query.Select select) {
        this(context, enclosing, select, new JoinBinder(context, enclosing, aliases(select)).bind(select.from()));
    }

    SelectBinder(BindContext context, NameFrame enclosing, Query.Select select, BoundFrom source) {
        this.context = context;
        this.select = select;
        this.source = source;
        this.frame = enclosing.enter(source.scope());
        this.items = new SelectList(context, select.items(), frame);
        this.expressions = context.in(frame.withAliases(items::alias, false));
    }

    private static Map<String, Node> aliases(Query.Select select) {
        Map<String, Node> aliases = new HashMap<>();
        select.items()
                .forEach(item -> item.alias().ifPresent(alias -> aliases.putIfAbsent(alias.name(), item.value())));
        return aliases;
    }

    Unsorted bind(List<Node.Ordering> orderBy) {
        Expr where = select.where().map(this::where).orElse(Exprs.TRUE);
        List<List<Expr>> sets = groupingSets();
        Expr having = condition(select.having());
        Expr qualify = condition(select.qualify());
        List<SortKey> order = order(orderBy);
        Plan plan = items.named().overRows(source.plan(), where);

        Stream<Expr> all = Stream.of(
                        items.values().stream(),
                        items.named().values(),
                        Stream.of(having, qualify),
                        order.stream().map(SortKey::key))
                .flatMap(stream -> stream);
        if (!sets.isEmpty() || all.anyMatch(SelectBinder::hasAggregate)) {
            grouping = Optional.of(new Grouping(plan, sets));
            grouping.get().allow(items.named().columns());
        }
        Position havingAt = select.having().map(Node::position).orElse(select.position());
        if (items.named().isWindowed(having)) {
            throw context.error(ErrorCode.INVALID_STATEMENT, "A window function cannot stand in HAVING", havingAt)
                    .withRemedy("Use QUALIFY.");
        }
        Expr groupFilter = lower(having, havingAt);
        Expr windowFilter = lower(qualify, select.qualify().map(Node::position).orElse(select.position()));
        List<Assignment> output = new ArrayList<>();
        for (Expr value : items.values()) {
            output.add(Assignment.of(items.name(output.size()), lower(value, items.position(output.size()))));
        }
        List<Column> visible = output.stream().map(Assignment::column).toList();
        List<SortKey> keys = sortKeys(order, orderBy, output);

        if (select.qualify().isPresent() && windows.isEmpty()) {
            throw context.error(
                            ErrorCode.INVALID_STATEMENT,
                            "QUALIFY needs a window function",
                            select.qualify().get().position())
                    .withRemedy("Use WHERE or HAVING.");
        }
        plan = Plans.filter(
                items.named().overGroups(grouping.map(Grouping::plan).orElse(plan)), groupFilter);
        plan = new Plan.Project(Plans.filter(windows.over(plan), windowFilter), output);
        return new Unsorted(select.distinct() ? Grouping.distinct(plan) : plan, visible, keys);
    }

    private Expr where(Node node) {
        Expr condition = expressions.condition(node);
        if (items.named().isLate(condition)) {
            throw context.error(
                    ErrorCode.INVALID_STATEMENT, "An aggregate or window function cannot stand here", node.position());
        }
        return condition;
    }

    private static boolean hasAggregate(Expr expr) {
        return expr.anyMatch(Expr.Aggregate.class::isInstance);
    }

    private Expr condition(Optional<Node> clause) {
        return clause.map(node -> context.site(node.position()).coerce(expressions.bind(node), SqlType.BOOLEAN))
                .orElse(Exprs.TRUE);
    }

    private Expr lower(Expr expr, Position position) {
        return items.named().lower(expr, grouping, windows, context.site(position));
    }

    private List<List<Expr>> groupingSets() {
        if (select.groupBy().all()) {
            List<Expr> keys = items.values().stream()
                    .filter(value -> !items.named().isLate(value))
                    .toList();
            boolean constants = keys.stream().allMatch(key -> Exprs.columns(key).isEmpty());
            return List.of(constants && keys.size() < items.values().size() ? List.of() : keys);
        }
        Map<Node, Expr> bound = new HashMap<>();
        return select.groupBy().sets().stream()
                .map(set -> set.stream()
                        .map(key -> bound.computeIfAbsent(key, this::groupKey))
                        .toList())
                .toList();
    }

    private Expr groupKey(Node node) {
        Expr key = items.numbered(node).orElseGet(() -> expressions.bind(node));
        if (items.named().isLate(key)) {
            throw context.error(
                    ErrorCode.INVALID_STATEMENT,
                    "An aggregate or window function is not a valid group by expression",
                    node.position());
        }
        return key;
    }

    private List<SortKey> order(List<Node.Ordering> orderBy) {
        ExpressionBinder aliasesFirst = context.in(frame.withAliases(items::alias, true));
        List<SortKey> keys = new ArrayList<>();
        for (Node.Ordering ordering : orderBy) {
            Node node = ordering.key();
            List<Expr> values = node instanceof Node.Star
                    ? items.values()
                    : List.of(items.numbered(node).orElseGet(() -> aliasesFirst.bind(node)));
            values.forEach(value -> keys.add(new SortKey(value, ordering.descending(), ordering.nullsFirst())));
        }
        return keys;
    }

    /** Binds the ORDER BY keys, and adds to the output any hidden columns that they need. */
    private List<SortKey> sortKeys(List<SortKey> order, List<Node.Ordering> written, List<Assignment> output) {
        Map<Expr, Expr> shown = new HashMap<>();
        output.forEach(item -> shown.putIfAbsent(item.value(), item.column().reference()));
        List<SortKey> keys = new ArrayList<>();
        for (SortKey key : order) {
            Position position =
                    written.get(Math.min(keys.size(), written.size() - 1)).key().position();
            Expr lowered = lower(key.key(), position);
            Expr value = select.distinct() ? overOutput(lowered, shown) : shown.get(lowered);
            if (value == null) {
                output.add(Assignment.of("ORDER", lowered));
                value = output.get(output.size() - 1).column().reference();
            } else if (!Exprs.columns(value).stream().allMatch(column -> shown.containsValue(column.reference()))) {
                throw context.error(
                        ErrorCode.INVALID_STATEMENT,
                        "With DISTINCT, a key of ORDER BY must be in the select list",
                        position);
            }
            keys.add(key.withKey(context.site(position).sortable(value)));
        }
        return keys;
    }

    private static Expr overOutput(Expr expr, Map<Expr, Expr> shown) {
        Expr column = expr instanceof Expr.Constant ? null : shown.get(expr);
        return column != null ? column : expr.withOperands(operand -> overOutput(operand, shown));
    }
}
