package dev.firn.engine.internal.trino.sql;

import dev.firn.engine.internal.render.ExprRenderer;
import dev.firn.engine.internal.render.PlanRenderer;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Trino's dialect for plans. What it renders has Firn's semantics, and what it cannot render so, it refuses. */
public final class TrinoPlanRenderer extends PlanRenderer {
    private final Function<Plan, String> leaves;
    private final TrinoExprRenderer exprs = new TrinoExprRenderer(this);

    private TrinoPlanRenderer(Function<Plan, String> leaves) {
        super("1 AS one", "count(*) AS one");
        this.leaves = leaves;
    }

    /**
     * Returns a query whose columns {@code f0, f1, ...} are the plan's, each of its {@linkplain TrinoTemplates#type type}. The
     * plan should have been optimised.
     *
     * @param leaves gives a table's name or a query in parentheses, with exactly the {@linkplain Plan#output output} of a
     *     leaf in order, or with any columns if it has none. A leaf is a {@link Plan.Scan}, or a {@link Plan.Shared} that
     *     may not give the same rows twice and so must be stored; it is asked for once.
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
    private static boolean isRepeatable(Plan plan) {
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
            items.add(typed(column) + " AS f" + items.size());
        }
        return withSharedPlans(select(items, keyed) + exprs.orderBy(order));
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

    @Override
    protected ExprRenderer exprs() {
        return exprs;
    }

    @Override
    protected String predicate(Expr condition) {
        return exprs.render(TrinoJoins.hashable(condition));
    }

    /** Only a sort that takes a slice needs its keys here. The statement's own order is given at its top. */
    @Override
    public Fragment visitSort(Plan.Sort sort) {
        String slice = offset(sort) + limit(sort);
        return Fragment.ofQuery(select(names(sort.output()), sort.input())
                + (slice.isEmpty() ? "" : exprs.orderBy(sort.keys()) + slice));
    }

    @Override
    public Fragment visitScan(Plan.Scan scan) {
        return Fragment.ofTable(leaf(scan));
    }

    /** The casts widen the 32-bit types. Trino drops the others, which change nothing. */
    private String leaf(Plan plan) {
        List<String> items = plan.output().stream()
                .map(column -> typed(column) + " AS " + ExprRenderer.name(column))
                .toList();
        return aliased(
                "(SELECT " + list(items) + " FROM " + aliased(leaves.apply(plan), plan.output()) + ")", List.of());
    }

    private static String typed(Column column) {
        return TrinoLiterals.cast(ExprRenderer.name(column), column.type());
    }

    @Override
    public Fragment visitShared(Plan.Shared shared) {
        return Fragment.ofTable(aliased(sharedName(shared), shared.output()));
    }

    @Override
    protected String definition(Plan.Shared shared) {
        return "("
                + (isRepeatable(shared) ? query(Subqueries.lowered(shared.input())) : "SELECT * FROM " + leaf(shared))
                + ")";
    }

    @Override
    public Fragment visitRange(Plan.Range range) {
        return range.count() <= 0
                ? visitValues(new Plan.Values(range.output(), List.of()))
                : Fragment.ofTable(
                        aliased("TABLE(sequence(start => 0, stop => " + (range.count() - 1) + "))", range.output()));
    }

    /** Trino would unroll a recursion to a fixed depth when it plans. */
    @Override
    public Fragment visitRecursion(Plan.Recursion recursion) {
        throw TrinoTemplates.refusal("WITH RECURSIVE");
    }

    @Override
    public Fragment visitLastRows(Plan.LastRows last) {
        throw TrinoTemplates.refusal("WITH RECURSIVE");
    }

    @Override
    public Fragment visitUnnest(Plan.Unnest unnest) {
        List<Assignment> lists = unnest.lists().stream()
                .map(list -> Assignment.of("LIST", list.value()))
                .toList();
        String walk = aliased(
                "UNNEST(" + list(names(lists.stream().map(Assignment::column).toList())) + ")",
                unnest.lists().stream().map(Assignment::column).toList());
        return Fragment.ofTable("(" + table(Plans.extend(unnest.input(), lists))
                + (unnest.outer() ? " LEFT JOIN " + walk + " ON true)" : " CROSS JOIN " + walk + ")"));
    }

    @Override
    public Fragment visitValues(Plan.Values values) {
        List<Column> output = values.output();
        if (values.rows().isEmpty()) {
            List<String> nulls = output.stream()
                    .map(column -> TrinoLiterals.literal(null, column.type()))
                    .toList();
            return Fragment.ofTable(aliased("(SELECT " + list(nulls) + " WHERE false)", output));
        }
        String rows = values.rows().stream()
                .map(row -> "ROW(" + (row.isEmpty() ? "1" : exprs.list(row, ", ")) + ")")
                .collect(Collectors.joining(", ", "(VALUES ", ")"));
        return Fragment.ofTable(aliased(rows, output));
    }
}
