package dev.firn.sql.internal.bind.from;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.TableReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Binds a FROM clause from left to right, so that each table may refer to those before it. */
public final class JoinBinder {
    private static final BoundFrom NOTHING = new BoundFrom(Plans.ONE_ROW, Scope.EMPTY);

    private final BindContext context;
    private final NameFrame frame;
    private final Map<String, Node> aliases;

    /** The aliases are those of the select list, which a join's condition may use. */
    public JoinBinder(BindContext context, NameFrame frame, Map<String, Node> aliases) {
        this.context = context;
        this.frame = frame;
        this.aliases = aliases;
    }

    public BoundFrom bind(List<TableReference> tables) {
        BoundFrom source = NOTHING;
        for (TableReference table : tables) {
            source = append(source, table);
        }
        return source;
    }

    /**
     * Adds a table after a comma. In {@code a, b JOIN c ON ...} the condition may name {@code a}, if joining that first
     * gives the same rows.
     */
    private BoundFrom append(BoundFrom before, TableReference table) {
        if (!(table instanceof TableReference.Join join)) {
            return cross(before, table);
        }
        boolean associative = Set.of("INNER", "LEFT").contains(join.kind())
                && !join.natural()
                && join.using().isEmpty();
        return associative || before.equals(NOTHING)
                ? join(append(before, join.left()), join)
                : combine(JoinKind.INNER, before, append(NOTHING, join), Exprs.TRUE, join.position());
    }

    private BoundFrom cross(BoundFrom left, TableReference table) {
        Optional<BoundFrom> expanded = new FlattenBinder(context, frame).onto(left, table);
        if (expanded.isPresent()) {
            return expanded.get();
        }
        BoundFrom right = right(left, table);
        return left.equals(NOTHING) ? right : combine(JoinKind.INNER, left, right, Exprs.TRUE, Position.NONE);
    }

    private BoundFrom right(BoundFrom left, TableReference table) {
        BoundFrom right = new TableBinder(context, frame, frame.enter(left.scope())).bind(table);
        ObjectName name = table instanceof TableReference.Named named
                ? named.name()
                : table instanceof TableReference.Aliased aliased
                        ? new ObjectName(
                                Name.of(aliased.alias().name()), aliased.alias().position())
                        : null;
        Set<Optional<Name>> tables =
                right.scope().entries().stream().map(Scope.Entry::table).collect(Collectors.toSet());
        if (name != null && left.scope().entries().stream().anyMatch(entry -> tables.contains(entry.table()))) {
            throw context.error(ErrorCode.AMBIGUOUS_NAME, "Duplicate alias " + name.name(), name.position())
                    .withRemedy("Give each table of FROM a name of its own.");
        }
        return right;
    }

    private BoundFrom join(BoundFrom left, TableReference.Join join) {
        JoinKind kind = JoinKind.valueOf(join.kind());
        CallSite site = context.site(join.position());
        if (join.match().isPresent() != (kind == JoinKind.ASOF)) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "ASOF JOIN and MATCH_CONDITION go together");
        }
        boolean plain = !join.natural() && join.using().isEmpty();
        if (plain && kind == JoinKind.INNER) {
            BoundFrom both = cross(left, join.right());
            return new BoundFrom(Plans.filter(both.plan(), on(join.on(), both.scope())), both.scope());
        }
        Optional<BoundFrom> expanded = plain && kind == JoinKind.LEFT
                ? new FlattenBinder(context, frame).leftJoin(left, join.right(), scope -> on(join.on(), scope))
                : Optional.empty();
        return expanded.orElseGet(() -> paired(site, kind, left, join));
    }

    private BoundFrom paired(CallSite site, JoinKind kind, BoundFrom left, TableReference.Join join) {
        BoundFrom right = right(left, join.right());
        Scope scope = left.scope().and(right.scope());
        List<Pair> pairs = pairs(left, right, join);
        List<Expr> terms = new ArrayList<>(Exprs.conjuncts(on(join.on(), scope)));
        pairs.forEach(pair -> terms.add(site.compare(
                Expr.Operator.EQUAL,
                pair.left.column().reference(),
                pair.right.column().reference())));
        if (kind == JoinKind.ASOF) {
            terms.add(on(join.match(), scope));
            checkAsOf(site, terms, left, right);
        }
        BoundFrom joined = combine(kind, left, right, Exprs.and(terms), join.position());
        return pairs.isEmpty() ? joined : merge(site, kind, joined, pairs);
    }

    private Expr on(Optional<Node> condition, Scope scope) {
        NameFrame both = frame.enter(scope);
        ExpressionBinder expressions =
                context.in(both.withAliases(name -> AliasExpansion.of(context, both, aliases, name), false));
        return condition.map(expressions::condition).orElse(Exprs.TRUE);
    }

    private BoundFrom combine(JoinKind kind, BoundFrom left, BoundFrom right, Expr condition, Position position) {
        boolean lateral = !Collections.disjoint(
                Plans.outerColumns(right.plan()), left.plan().output());
        if (lateral && kind != JoinKind.INNER && kind != JoinKind.LEFT) {
            throw context.error(ErrorCode.INVALID_STATEMENT, "A " + kind + " JOIN cannot be lateral", position);
        }
        return new BoundFrom(
                new Plan.Join(kind, left.plan(), right.plan(), condition, lateral),
                left.scope().and(right.scope()));
    }

    private static void checkAsOf(CallSite site, List<Expr> terms, BoundFrom left, BoundFrom right) {
        for (int i = 0; i < terms.size(); i++) {
            boolean last = i == terms.size() - 1;
            if (!(terms.get(i) instanceof Expr.Comparison comparison)
                    || CallSite.isEquality(comparison.operator()) == last
                    || comparison.operator() == Expr.Operator.NOT_EQUAL
                    || !(spans(comparison, left, right) || spans(comparison, right, left))) {
                throw site.error(
                        ErrorCode.INVALID_STATEMENT,
                        "An ASOF JOIN compares its two sides: by one of < <= > >= in MATCH_CONDITION, and by = in ON");
            }
        }
    }

    private static boolean spans(Expr.Comparison comparison, BoundFrom left, BoundFrom right) {
        return isOver(comparison.left(), left) && isOver(comparison.right(), right);
    }

    private static boolean isOver(Expr expr, BoundFrom side) {
        Set<Column> columns = Exprs.columns(expr);
        return !columns.isEmpty() && side.plan().output().containsAll(columns);
    }

    /** The two columns that one name of USING stands for. */
    private record Pair(Scope.Entry left, Scope.Entry right) {}

    private List<Pair> pairs(BoundFrom left, BoundFrom right, TableReference.Join join) {
        List<Identifier> names = join.using();
        if (join.natural()) {
            List<String> others =
                    right.scope().visible().stream().map(Scope.Entry::name).toList();
            names = left.scope().visible().stream()
                    .filter(entry -> others.contains(entry.name()))
                    .map(entry -> new Identifier(entry.name(), join.position()))
                    .toList();
        }
        return names.stream()
                .map(name -> new Pair(require(left, name), require(right, name)))
                .toList();
    }

    private Scope.Entry require(BoundFrom side, Identifier column) {
        Name name = Name.of(column.name());
        return context.at(column.position())
                .locate(() -> side.scope()
                        .find(name)
                        .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                                "Column " + name + " of USING is not on both sides of the join")));
    }

    /**
     * Merges each pair of USING columns into one, which comes first. The two originals can still be named through their
     * tables.
     */
    private static BoundFrom merge(CallSite site, JoinKind kind, BoundFrom joined, List<Pair> pairs) {
        List<Assignment> computed = new ArrayList<>();
        List<Scope.Entry> entries = new ArrayList<>();
        for (Pair pair : pairs) {
            Column column = (kind == JoinKind.RIGHT ? pair.right : pair.left).column();
            if (kind == JoinKind.FULL) {
                Expr either = site.call(
                        "COALESCE", column.reference(), pair.right.column().reference());
                computed.add(Assignment.of(column.name(), either));
                column = computed.get(computed.size() - 1).column();
            }
            entries.add(new Scope.Entry(Optional.empty(), pair.left.name(), column, Scope.Reach.VISIBLE));
        }
        for (Scope.Entry entry : joined.scope().entries()) {
            boolean paired = pairs.stream().anyMatch(pair -> pair.left.equals(entry) || pair.right.equals(entry));
            entries.add(paired ? entry.with(Scope.Reach.QUALIFIED) : entry);
        }
        return new BoundFrom(Plans.extend(joined.plan(), computed), new Scope(entries));
    }
}
