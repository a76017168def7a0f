package dev.firn.engine.internal.render;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.optimize.EvaluationOrder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanVisitor;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Renders one plan as one SQL statement. This class writes the operators that are standard SQL. A dialect extends it
 * with the rest: scans, lists of values, sorts and the like.
 *
 * <p>A column is named by its id everywhere, so no name that a user chose appears in the SQL, and a correlated subquery
 * needs no aliases.
 */
public abstract class PlanRenderer implements PlanVisitor<PlanRenderer.Fragment> {
    private final String noColumns;
    private final String noAggregates;
    private final Map<Plan.Shared, String> sharedNames = new HashMap<>();
    private final List<String> sharedDefinitions = new ArrayList<>();
    private int aliases;

    /** The SQL of an operator, in whichever of two forms is natural for it. The renderer converts it when it must. */
    public record Fragment(String sql, boolean isQuery) {
        /** Takes a SELECT with exactly the operator's columns. */
        public static Fragment ofQuery(String sql) {
            return new Fragment(sql, true);
        }

        /** Takes what can follow FROM, with at least the operator's columns. */
        public static Fragment ofTable(String sql) {
            return new Fragment(sql, false);
        }
    }

    /**
     * A plan may have no columns, but a select list cannot be empty.
     *
     * @param noColumns the select list of such a plan
     * @param noAggregates the select list of such a plan if it is an aggregation, which must give one row
     */
    protected PlanRenderer(String noColumns, String noAggregates) {
        this.noColumns = noColumns;
        this.noAggregates = noAggregates;
    }

    /** Returns the dialect's renderer of expressions, which is the same one at each call. */
    protected abstract ExprRenderer exprs();

    /** Returns what follows {@code name AS} in the WITH clause that defines a shared plan. */
    protected abstract String definition(Plan.Shared shared);

    /** Renders the condition of a filter or a join. */
    protected String predicate(Expr condition) {
        return exprs().render(condition);
    }

    /** Renders what follows the left side of a join. */
    protected String joinedTo(Plan.Join join) {
        return join.kind() + " JOIN " + table(join.right()) + " ON " + predicate(join.condition());
    }

    /** Returns select items, in any shorter form that the dialect has, for a query whose FROM is a plan's {@link #table}. */
    protected List<String> shortened(List<String> items, Plan from) {
        return items;
    }

    /** Returns a query with exactly the plan's columns, under any names. */
    public String byPosition(Plan plan) {
        return query(plan);
    }

    /** Returns a query with exactly the plan's columns. */
    public final String query(Plan plan) {
        Fragment fragment = plan.accept(this);
        return fragment.isQuery()
                ? fragment.sql()
                : "SELECT " + list(shortened(names(plan.output()), plan)) + " FROM " + fragment.sql();
    }

    /** Returns a plan as what can follow FROM. */
    protected final String table(Plan plan) {
        Fragment fragment = plan.accept(this);
        return fragment.isQuery() ? aliased("(" + fragment.sql() + ")", List.of()) : fragment.sql();
    }

    /** Makes the outermost query a statement, by defining before it the shared plans that it reads. */
    protected final String withSharedPlans(String query) {
        return sharedDefinitions.isEmpty() ? query : "WITH " + String.join(", ", sharedDefinitions) + " " + query;
    }

    @Override
    public Fragment visitFilter(Plan.Filter filter) {
        return Fragment.ofQuery(select(names(filter.output()), filter));
    }

    @Override
    public Fragment visitProject(Plan.Project project) {
        return Fragment.ofQuery(select(items(project.assignments()), project.input()));
    }

    /** Joins stay in one FROM clause, because DuckDB does not reorder them across a subquery. */
    @Override
    public Fragment visitJoin(Plan.Join join) {
        String right = joinedTo(join);
        return Fragment.ofTable("(" + table(join.left()) + " " + right + ")");
    }

    @Override
    public Fragment visitAggregate(Plan.Aggregate aggregate) {
        List<String> items = namesAndItems(aggregate.keys(), aggregate.aggregates());
        String groups = aggregate.sets().isEmpty()
                ? String.join(", ", names(aggregate.keys()))
                : aggregate.sets().stream()
                        .map(set -> "(" + String.join(", ", names(set)) + ")")
                        .collect(Collectors.joining(", ", "GROUPING SETS (", ")"));
        return Fragment.ofQuery(select(items.isEmpty() ? List.of(noAggregates) : items, aggregate.input())
                + (groups.isEmpty() ? "" : " GROUP BY " + groups));
    }

    @Override
    public Fragment visitWindow(Plan.Window window) {
        return Fragment.ofQuery(select(namesAndItems(window.input().output(), window.functions()), window.input()));
    }

    @Override
    public Fragment visitSetOperation(Plan.SetOperation set) {
        return Fragment.ofTable(aliased(combined(set.operator(), set.operands()), set.output()));
    }

    @Override
    public Fragment visitShared(Plan.Shared shared) {
        return Fragment.ofTable(aliased(sharedName(shared), List.of()));
    }

    /** Returns the name of a shared plan, which is defined when it is first read. */
    protected final String sharedName(Plan.Shared shared) {
        String name = sharedNames.get(shared);
        if (name == null) {
            String definition = definition(shared);
            name = "s" + sharedNames.size();
            sharedNames.put(shared, name);
            sharedDefinitions.add(name + " AS " + definition);
        }
        return name;
    }

    /** Returns the queries of some plans, joined by a set operator, in parentheses. */
    protected final String combined(Plan.SetOperator operator, List<Plan> operands) {
        String between = ") " + operator.name().replace('_', ' ') + " (";
        return operands.stream().map(this::byPosition).collect(Collectors.joining(between, "((", "))"));
    }

    /** Returns a query over a plan. If that is a filter, its condition becomes the query's WHERE clause. */
    protected final String select(List<String> items, Plan input) {
        String select = "SELECT " + list(shortened(items, from(input)));
        if (input instanceof Plan.Filter filter) {
            return select + " FROM " + table(filter.input()) + " WHERE " + predicate(EvaluationOrder.ordered(filter));
        }
        return input.equals(Plans.ONE_ROW) ? select : select + " FROM " + table(input);
    }

    /** Returns the plan that follows FROM in a {@link #select} over an input. */
    protected static Plan from(Plan input) {
        return input instanceof Plan.Filter filter ? filter.input() : input;
    }

    /** Gives a table a new alias and, if any are given, names for its columns. */
    protected final String aliased(String table, List<Column> columns) {
        return table + " AS t" + ++aliases + (columns.isEmpty() ? "" : "(" + list(names(columns)) + ")");
    }

    /** Returns the select items that compute some assignments. */
    protected final List<String> items(List<Assignment> assignments) {
        List<String> items = new ArrayList<>();
        for (Assignment each : assignments) {
            String value = exprs().render(each.value());
            String name = ExprRenderer.name(each.column());
            items.add(value.equals(name) ? value : value + " AS " + name);
        }
        return items;
    }

    /** Returns the select items that keep some columns, and then compute more. */
    protected final List<String> namesAndItems(List<Column> kept, List<Assignment> computed) {
        return Lists.concat(names(kept), items(computed));
    }

    protected static List<String> names(List<Column> columns) {
        return columns.stream().map(ExprRenderer::name).toList();
    }

    /** Joins select items into a list that is never empty. */
    protected final String list(List<String> items) {
        return items.isEmpty() ? noColumns : String.join(", ", items);
    }

    /** Returns a sort's LIMIT clause, or nothing. */
    protected static String limit(Plan.Sort sort) {
        return sort.limit().isPresent() ? " LIMIT " + sort.limit().getAsLong() : "";
    }

    /** Returns a sort's OFFSET clause, or nothing. */
    protected static String offset(Plan.Sort sort) {
        return sort.offset() > 0 ? " OFFSET " + sort.offset() : "";
    }
}
