package dev.firn.engine.internal.trino.sql;

import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.EvaluationOrder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renders one plan as Trino's SQL, with Firn's semantics. A column is called by its id everywhere, so no name of a
 * user's appears. A plan without columns selects the constant 1.
 */
public final class TrinoPlanRenderer {

    private final Function<Plan, String> leaves;
    private final TrinoExprRenderer exprs = new TrinoExprRenderer(this);
    private final Map<Plan.Shared, String> sharedNames = new HashMap<>();
    private final List<String> sharedDefinitions = new ArrayList<>();
    private int aliases;

    private TrinoPlanRenderer(Function<Plan, String> leaves) {
        this.leaves = leaves;
    }

    /**
     * Returns a query whose columns {@code f0, f1, ...} are the plan's, each of its {@linkplain TrinoTypes#name type}. The
     * plan should have been optimised.
     *
     * @param leaves gives a table's name or a query in parentheses, with exactly the {@linkplain Plan#output output} of a
     *     leaf in order, or with any columns if it has none. A leaf is a {@link Plan.Scan}, or a {@link Plan.Shared} that
     *     is not {@linkplain #isRepeatable repeatable} and so must be stored; it is asked for once.
     */
    public static String render(Plan plan, Function<Plan, String> leaves) {
        return new TrinoPlanRenderer(leaves).statement(plan);
    }

    /**
     * Throws UNSUPPORTED, naming the function, type or operator, if a plan has no faithful rendering. It asks nothing of
     * Trino, and takes a plan as it was bound, over any relations.
     */
    public static void check(Plan plan) {
        render(plan, TrinoPlanRenderer::checkedLeaf);
    }

    private static String checkedLeaf(Plan leaf) {
        leaf.inputs().forEach(TrinoPlanRenderer::check);
        return "leaf";
    }

    /** Tells whether a plan gives the same rows each time that it runs. Trino computes a shared plan for each reader. */
    public static boolean isRepeatable(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        return Plans.determinism(plan) != Operation.Determinism.VOLATILE
                && operators.stream().noneMatch(TrinoPlanRenderer::dependsOnOrder);
    }

    private static boolean dependsOnOrder(Plan plan) {
        if (plan instanceof Plan.Sort sort) {
            return sort.limit().isPresent() || sort.offset() > 0;
        }
        return plan instanceof Plan.Window
                || plan.exprs().stream()
                        .anyMatch(expr -> expr instanceof Expr.Aggregate function
                                && !Set.of("COUNT", "MIN", "MAX", "GROUPING")
                                        .contains(function.operation().name())
                                && !(function.operation().equals(Operations.SUM)
                                        && function.type().isExact()));
    }

    private String statement(Plan plan) {
        List<SortKey> order = new ArrayList<>();
        Plan keyed = Subqueries.lowered(withOrder(plan, order));
        List<String> items = new ArrayList<>();
        for (Column column : plan.output()) {
            items.add(TrinoTypes.cast(TrinoExprRenderer.name(column), column.type()) + " AS f" + items.size());
        }
        String query = "SELECT " + list(items) + fromWhere(keyed) + exprs.orderBy(order);
        return sharedDefinitions.isEmpty() ? query : "WITH " + String.join(", ", sharedDefinitions) + " " + query;
    }

    /** Trino keeps no order of a subquery, so the keys of a sort are carried up through the projections above it. */
    private static Plan withOrder(Plan plan, List<SortKey> order) {
        if (plan instanceof Plan.Project project) {
            Plan input = withOrder(project.input(), order);
            return new Plan.Project(
                    input,
                    Stream.concat(
                                    project.assignments().stream(),
                                    order.stream().map(key -> Assignment.keep(((Expr.Reference) key.key()).column())))
                            .distinct()
                            .toList());
        } else if (plan instanceof Plan.Sort sort) {
            if (sort.keys().isEmpty()) {
                Plan input = withOrder(sort.input(), order);
                return new Plan.Sort(input, List.copyOf(order), sort.limit(), sort.offset());
            }
            List<Assignment> keys = new ArrayList<>();
            for (SortKey key : sort.keys()) {
                keys.add(Assignment.of("KEY", key.key()));
                order.add(key.withKey(keys.get(keys.size() - 1).column().reference()));
            }
            return new Plan.Sort(Plans.extend(sort.input(), keys), List.copyOf(order), sort.limit(), sort.offset());
        }
        return plan;
    }

    /** Returns a query with exactly the plan's columns. */
    String query(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return "SELECT " + list(items(project.assignments())) + fromWhere(project.input());
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (plan instanceof Plan.Window window) {
            List<String> items = new ArrayList<>(names(window.input().output()));
            items.addAll(items(window.functions()));
            return "SELECT " + list(items) + fromWhere(window.input());
        }
        String select = "SELECT " + list(names(plan.output()));
        if (plan instanceof Plan.Sort sort) {
            String slice = (sort.offset() > 0 ? " OFFSET " + sort.offset() : "")
                    + (sort.limit().isPresent() ? " LIMIT " + sort.limit().getAsLong() : "");
            return select + fromWhere(sort.input()) + (slice.isEmpty() ? "" : exprs.orderBy(sort.keys()) + slice);
        }
        return select + fromWhere(plan);
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(TrinoExprRenderer::name).toList();
    }

    private static String list(List<String> items) {
        return items.isEmpty() ? "1 AS one" : String.join(", ", items);
    }

    private List<String> items(List<Assignment> assignments) {
        List<String> items = new ArrayList<>();
        for (Assignment each : assignments) {
            String value = exprs.render(each.value());
            String name = TrinoExprRenderer.name(each.column());
            items.add(value.equals(name) ? value : value + " AS " + name);
        }
        return items;
    }

    private String fromWhere(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            return " FROM " + table(filter.input()) + " WHERE "
                    + exprs.render(TrinoJoins.hashable(EvaluationOrder.ordered(filter)));
        }
        return plan.equals(Plans.ONE_ROW) ? "" : " FROM " + table(plan);
    }

    private String table(Plan plan) {
        if (plan instanceof Plan.Join join) {
            return "(" + table(join.left()) + " " + join.kind() + " JOIN " + table(join.right()) + " ON "
                    + exprs.render(TrinoJoins.hashable(join.condition())) + ")";
        } else if (plan instanceof Plan.SetOperation set) {
            String operator = ") " + set.operator().name().replace('_', ' ') + " (";
            return aliased(
                    set.operands().stream().map(this::query).collect(Collectors.joining(operator, "((", "))")),
                    set.output());
        } else if (plan instanceof Plan.Shared shared) {
            return aliased(sharedName(shared), shared.output());
        } else if (plan instanceof Plan.Scan scan) {
            return leaf(scan);
        } else if (plan instanceof Plan.Values values) {
            return values(values);
        } else if (plan instanceof Plan.Range range) {
            return range.count() <= 0
                    ? values(new Plan.Values(range.output(), List.of()))
                    : aliased("TABLE(sequence(start => 0, stop => " + (range.count() - 1) + "))", range.output());
        } else if (plan instanceof Plan.Unnest unnest) {
            return unnest(unnest);
        } else if (plan instanceof Plan.Recursion || plan instanceof Plan.LastRows) {
            // Trino unrolls a recursion to a fixed depth when it plans.
            throw TrinoTemplates.refusal("WITH RECURSIVE");
        }
        return aliased("(" + query(plan) + ")", List.of());
    }

    private String aliased(String table, List<Column> columns) {
        return table + " AS t" + ++aliases + (columns.isEmpty() ? "" : "(" + list(names(columns)) + ")");
    }

    /** The casts widen the 32-bit types; Trino drops the others. */
    private String leaf(Plan plan) {
        List<String> items = plan.output().stream()
                .map(column -> TrinoTypes.cast(TrinoExprRenderer.name(column), column.type()) + " AS "
                        + TrinoExprRenderer.name(column))
                .toList();
        return aliased(
                "(SELECT " + list(items) + " FROM " + aliased(leaves.apply(plan), plan.output()) + ")", List.of());
    }

    private String sharedName(Plan.Shared shared) {
        String name = sharedNames.get(shared);
        if (name == null) {
            String query =
                    isRepeatable(shared) ? query(Subqueries.lowered(shared.input())) : "SELECT * FROM " + leaf(shared);
            name = "s" + sharedNames.size();
            sharedNames.put(shared, name);
            sharedDefinitions.add(name + " AS (" + query + ")");
        }
        return name;
    }

    private String aggregate(Plan.Aggregate aggregate) {
        List<String> items = new ArrayList<>(names(aggregate.keys()));
        items.addAll(items(aggregate.aggregates()));
        String groups = aggregate.sets().isEmpty()
                ? String.join(", ", names(aggregate.keys()))
                : aggregate.sets().stream()
                        .map(set -> "(" + String.join(", ", names(set)) + ")")
                        .collect(Collectors.joining(", ", "GROUPING SETS (", ")"));
        return "SELECT " + (items.isEmpty() ? "count(*) AS one" : list(items)) + fromWhere(aggregate.input())
                + (groups.isEmpty() ? "" : " GROUP BY " + groups);
    }

    private String unnest(Plan.Unnest unnest) {
        List<Assignment> lists = unnest.lists().stream()
                .map(list -> Assignment.of("LIST", list.value()))
                .toList();
        String walk = aliased(
                "UNNEST(" + list(names(lists.stream().map(Assignment::column).toList())) + ")",
                unnest.lists().stream().map(Assignment::column).toList());
        return "(" + table(Plans.extend(unnest.input(), lists))
                + (unnest.outer() ? " LEFT JOIN " + walk + " ON true)" : " CROSS JOIN " + walk + ")");
    }

    private String values(Plan.Values values) {
        List<Column> output = values.output();
        if (values.rows().isEmpty()) {
            List<String> nulls = output.stream()
                    .map(column -> TrinoTypes.literal(null, column.type()))
                    .toList();
            return aliased("(SELECT " + list(nulls) + " WHERE false)", output);
        }
        return aliased(
                values.rows().stream()
                        .map(row -> "ROW(" + (row.isEmpty() ? "1" : exprs.list(row, ", ")) + ")")
                        .collect(Collectors.joining(", ", "(VALUES ", ")")),
                output);
    }
}
