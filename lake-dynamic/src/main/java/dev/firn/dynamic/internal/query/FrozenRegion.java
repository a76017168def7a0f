package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.delta.CurrentTime;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Resolver.Moment;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/**
 * The rows of a dynamic table that IMMUTABLE WHERE freezes. A refresh neither removes a stored row that is in the region
 * nor adds one, so the table equals its query outside the region alone.
 */
public final class FrozenRegion {
    public static final String OPTION = "IMMUTABLE WHERE";

    private final Optional<String> text;
    private final List<Column> columns;
    private final Binder binder;
    private final Expr condition;

    private FrozenRegion(Optional<String> text, List<Column> columns, Binder binder) {
        this.text = text;
        this.columns = columns;
        this.binder = binder;
        this.condition = text.map(each -> binder.condition(Parser.expression(each), Scope.of(columns)))
                .orElse(Exprs.FALSE);
    }

    /** Binds a table's region, which may be empty, at the context's time. Errors point at the position. */
    public static FrozenRegion of(
            CatalogObject<DynamicTableDefinition> table,
            List<TableColumn> columns,
            StatementContext context,
            Position position) {
        DynamicTableDefinition definition = table.definition();
        Resolver resolver = context.with(definition.query().session(context.session(), table.name()))
                .resolver();
        FrozenRegion region = new FrozenRegion(
                definition.frozen(),
                columns.stream()
                        .map(column -> Column.of(column.name(), column.type().widened()))
                        .toList(),
                new Binder(new BuiltIns(resolver.environment())).pinnedAt(position));
        if (Exprs.hasSubquery(region.condition) || region.condition.anyMatch(FrozenRegion::isUnsteady)) {
            throw BuiltIns.refusal().at(position);
        }
        return region;
    }

    private static boolean isUnsteady(Expr expr) {
        return expr instanceof Expr.Call call
                && call.operation().determinism() != Operation.Determinism.IMMUTABLE
                && !Operations.isNow(call);
    }

    /** Returns the region of the same table that holds no row. */
    public FrozenRegion none() {
        return new FrozenRegion(Optional.empty(), columns, binder);
    }

    public Optional<String> text() {
        return text;
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    /** Returns the test, never NULL, of whether a row is frozen. The rows begin with the table's columns. */
    Expr holds(Plan rows) {
        return Exprs.notDistinct(over(rows), Exprs.TRUE);
    }

    public Plan inside(Plan rows) {
        return Plans.filter(rows, over(rows));
    }

    public Plan outside(Plan rows) {
        return isEmpty() ? rows : Plans.filter(rows, new Expr.Not(holds(rows)));
    }

    private Expr over(Plan rows) {
        return Exprs.substitute(condition, Exprs.mapping(columns, rows.output().subList(0, columns.size())));
    }

    /** Tells whether every row that was frozen at a refresh still is. Where that is not evident, the answer is no. */
    public boolean covers(Frontier last, Workspace workspace) {
        return last.frozen().isEmpty()
                || implies(
                        CurrentTime.set(
                                new FrozenRegion(last.frozen(), columns, binder).condition, last.dataTimestamp()),
                        condition,
                        workspace);
    }

    private static boolean implies(Expr old, Expr current, Workspace workspace) {
        if (old.equals(current)) {
            return true;
        } else if (old instanceof Expr.Or or) {
            return or.terms().stream().allMatch(term -> implies(term, current, workspace));
        } else if (current instanceof Expr.And and) {
            return and.terms().stream().allMatch(term -> implies(old, term, workspace));
        } else if (old instanceof Expr.Comparison first && current instanceof Expr.Comparison second) {
            return widens(valueFirst(first), valueFirst(second), workspace);
        } else if (old instanceof Expr.In first && current instanceof Expr.In second) {
            return first.operand().equals(second.operand())
                    && second.candidates().containsAll(first.candidates());
        }
        return (current instanceof Expr.Or or && or.terms().stream().anyMatch(term -> implies(old, term, workspace)))
                || (old instanceof Expr.And and
                        && and.terms().stream().anyMatch(term -> implies(term, current, workspace)));
    }

    private static Expr.Comparison valueFirst(Expr.Comparison comparison) {
        return Exprs.columns(comparison.left()).isEmpty()
                ? new Expr.Comparison(comparison.operator().flipped(), comparison.right(), comparison.left())
                : comparison;
    }

    /**
     * Tells whether two comparisons limit the same value from the same side, and the second lets all through that the
     * first does.
     */
    private static boolean widens(Expr.Comparison old, Expr.Comparison current, Workspace workspace) {
        int side = side(old.operator());
        if (side != side(current.operator())
                || !old.left().equals(current.left())
                || !Exprs.columns(old.right()).isEmpty()
                || !Exprs.columns(current.right()).isEmpty()) {
            return false;
        }
        Expr further = new Expr.Comparison(current.operator(), old.right(), current.right());
        Expr same =
                Exprs.and(Exprs.of(old.operator() == current.operator()), Exprs.equal(old.right(), current.right()));
        return CurrentTime.value(side == 0 ? same : Exprs.or(further, same), workspace)
                .equals(Exprs.TRUE);
    }

    private static int side(Expr.Operator operator) {
        return switch (operator) {
            case LESS, LESS_OR_EQUAL -> -1;
            case GREATER, GREATER_OR_EQUAL -> 1;
            case EQUAL, NOT_EQUAL, NOT_DISTINCT -> 0;
        };
    }

    /**
     * Resolves built-in functions only. A table or a user's function could be redefined, which would move the region.
     */
    private record BuiltIns(Environment environment) implements Resolver {
        static FirnException refusal() {
            return ErrorCode.INVALID_OPTION
                    .error(OPTION + " cannot hold a subquery, a random value or a function of the session")
                    .withRemedy("Use the table's own columns, built-in functions and the current time.");
        }

        @Override
        public Resolved table(ObjectName name, Optional<Moment> moment) {
            throw refusal();
        }

        @Override
        public Relation staged(StageReference location, List<Option> options) {
            throw refusal();
        }

        @Override
        public Plan tableFunction(ObjectName name, TableArguments arguments) {
            throw refusal();
        }

        @Override
        public Optional<SqlFunction> function(Name name) {
            return Optional.empty();
        }

        @Override
        public List<Routine> routines(Name name) {
            return List.of();
        }

        @Override
        public List<Row> evaluate(Plan plan) {
            throw refusal();
        }
    }
}
