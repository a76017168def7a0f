package dev.firn.engine.internal.duckdb;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.engine.internal.duckdb.rewrite.ProjectionMerge;
import dev.firn.engine.internal.render.ExprRenderer;
import dev.firn.engine.internal.render.PlanRenderer;
import dev.firn.engine.spi.warehouse.DelimitedFiles;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** DuckDB's dialect for plans. */
final class DuckDbPlanRenderer extends PlanRenderer {
    /** From this many rows of constants on, an appender is faster than DuckDB's parser. */
    private static final int FEWEST_APPENDED = 100;

    private final Workspace workspace;
    private final DuckDbExprRenderer exprs;

    DuckDbPlanRenderer(Workspace workspace, Kernels.Calls kernels) {
        super("1", "count()");
        this.workspace = workspace;
        this.exprs = new DuckDbExprRenderer(this, kernels);
    }

    @Override
    protected ExprRenderer exprs() {
        return exprs;
    }

    /** Returns a whole query, in which the function makes a select item of each column's index and SQL. */
    String statement(Plan plan, BiFunction<Integer, String, String> item) {
        boolean total = plan instanceof Plan.Aggregate all
                && all.keys().isEmpty()
                && all.sets().isEmpty()
                && !all.aggregates().isEmpty();
        boolean computes = total || plan instanceof Plan.Project;
        List<String> items = new ArrayList<>();
        for (Expr value : computes ? plan.exprs() : Exprs.references(plan.output())) {
            items.add(item.apply(items.size(), exprs.render(value)));
        }
        Plan input = computes ? plan.inputs().get(0) : plan;
        return withSharedPlans(total ? select(items, input) : selectInOrder(items, input));
    }

    /** Returns a whole query with the plan's columns, under any names. */
    String statement(Plan plan) {
        return withSharedPlans(byPosition(plan));
    }

    @Override
    public String byPosition(Plan plan) {
        if (!(plan instanceof Plan.Project project)) {
            return query(plan);
        } else if (ProjectionMerge.keepsPositions(project)) {
            return byPosition(project.input());
        }
        List<String> items = new ArrayList<>();
        for (Expr value : project.exprs()) {
            items.add(exprs.render(value) + (value instanceof Expr.Reference ? "" : " AS f" + items.size()));
        }
        return selectInOrder(items, project.input());
    }

    @Override
    protected List<String> shortened(List<String> items, Plan from) {
        return StarSelection.shortened(items, from);
    }

    /** A sort becomes part of the query that selects from it, which is how its order reaches the result. */
    private String selectInOrder(List<String> items, Plan input) {
        return input instanceof Plan.Sort sort
                ? select(items, sort.input()) + exprs.orderBy(sort.keys()) + limit(sort) + offset(sort)
                : select(items, input);
    }

    /** Columns that a star can select get their new names in the query's alias. */
    @Override
    public Fragment visitProject(Plan.Project project) {
        List<String> picked = exprs.renderAll(project.exprs().stream()
                .takeWhile(Expr.Reference.class::isInstance)
                .toList());
        boolean starred = !(project.input() instanceof Plan.Sort)
                && shortened(picked, from(project.input())).size() < picked.size()
                && !picked.equals(names(project.output().subList(0, picked.size())));
        return starred
                ? Fragment.ofTable(aliased("(" + byPosition(project) + ")", project.output()))
                : Fragment.ofQuery(selectInOrder(items(project.assignments()), project.input()));
    }

    @Override
    public Fragment visitSort(Plan.Sort sort) {
        return Fragment.ofQuery(selectInOrder(names(sort.output()), sort));
    }

    /** DuckDB takes no random value, sequence or subquery as a window's key, so those are computed first. */
    @Override
    public Fragment visitWindow(Plan.Window window) {
        List<Assignment> first = new ArrayList<>();
        UnaryOperator<Expr> precomputed = operand -> {
            if (Exprs.determinism(operand) != Operation.Determinism.VOLATILE && !Exprs.hasSubquery(operand)) {
                return operand;
            }
            first.add(Assignment.of("KEY", operand));
            return first.get(first.size() - 1).column().reference();
        };
        List<Assignment> functions = window.functions().stream()
                .map(each -> new Assignment(each.column(), each.value().withOperands(precomputed)))
                .toList();
        return first.isEmpty()
                ? super.visitWindow(window)
                : Fragment.ofQuery(select(
                        names(window.output()), new Plan.Window(Plans.extend(window.input(), first), functions)));
    }

    @Override
    protected String predicate(Expr condition) {
        return exprs.condition(condition);
    }

    /** Joins group from the left, so only one on the right is put in parentheses, which DuckDB parses slowly. */
    @Override
    public Fragment visitJoin(Plan.Join join) {
        String right = joinedTo(join);
        return Fragment.ofTable(table(join.left()) + " " + right);
    }

    @Override
    protected String joinedTo(Plan.Join join) {
        // An outer lateral join takes few conditions in its ON clause, but any inside its subquery.
        String right = join.lateral()
                ? "LATERAL " + subquery(query(Plans.filter(join.right(), join.condition()))) + " ON true"
                : (join.right() instanceof Plan.Join ? "(" + table(join.right()) + ")" : table(join.right())) + " ON "
                        + predicate(join.condition());
        return (join.kind() == Plan.JoinKind.ASOF ? "ASOF LEFT" : join.kind().name()) + " JOIN " + right;
    }

    private String subquery(String query) {
        return aliased("(" + query + ")", List.of());
    }

    @Override
    public Fragment visitSetOperation(Plan.SetOperation set) {
        return set.operator() == Plan.SetOperator.EXCEPT_ALL
                ? Fragment.ofTable(subquery(difference(set)))
                : super.visitSetOperation(set);
    }

    /**
     * Computes EXCEPT ALL by summing a weight for each row, because DuckDB's own sorts both sides. The copies of a row
     * are made a thousand at a time, which takes little memory.
     */
    private String difference(Plan.SetOperation set) {
        String columns = names(set.output()).stream().map(name -> name + ", ").collect(Collectors.joining());
        List<Plan> weighted = new ArrayList<>();
        for (Plan operand : set.operands()) {
            weighted.add(Plans.extend(
                    operand, List.of(Assignment.of("WEIGHT", Exprs.of(weighted.isEmpty() ? 1 : -1)))));
        }
        String summed = "SELECT * EXCLUDE (w), CAST(sum(w) AS BIGINT) AS n FROM "
                + combined(Plan.SetOperator.UNION_ALL, weighted) + " AS t(" + columns
                + "w) GROUP BY ALL HAVING sum(w) > 0";
        String batches = "SELECT * EXCLUDE (n), n - unnest(range(0, n, 1000)) AS rest FROM (" + summed + ")";
        return "SELECT " + (columns.isEmpty() ? "1" : "* EXCLUDE (k)")
                + " FROM (SELECT * EXCLUDE (rest), unnest(range(least(rest, 1000))) AS k FROM (" + batches + "))";
    }

    @Override
    protected String definition(Plan.Shared shared) {
        return "MATERIALIZED (" + query(shared.input()) + ")";
    }

    @Override
    public Fragment visitRange(Plan.Range range) {
        return Fragment.ofTable(aliased("range(" + range.count() + ")", range.output()));
    }

    @Override
    public Fragment visitRecursion(Plan.Recursion recursion) {
        String name = recursionName(recursion);
        return Fragment.ofTable(subquery("WITH RECURSIVE " + name + "(" + list(names(recursion.output())) + ") AS "
                + combined(Plan.SetOperator.UNION_ALL, List.of(recursion.anchor(), recursion.step())) + " FROM "
                + name));
    }

    @Override
    public Fragment visitLastRows(Plan.LastRows last) {
        return Fragment.ofTable(aliased(recursionName(last), List.of()));
    }

    private static String recursionName(Plan plan) {
        return "r" + plan.output().get(0).id();
    }

    @Override
    public Fragment visitUnnest(Plan.Unnest unnest) {
        List<String> items = new ArrayList<>(names(unnest.input().output()));
        for (Assignment list : unnest.lists()) {
            String name = ExprRenderer.name(list.column());
            String rows = unnest.outer() ? "CASE WHEN len(" + name + ") > 0 THEN " + name + " ELSE [NULL] END" : name;
            items.add("unnest(" + rows + ") AS " + name);
        }
        String lists = select(namesAndItems(unnest.input().output(), unnest.lists()), unnest.input());
        return Fragment.ofQuery("SELECT " + list(items) + " FROM " + subquery(lists));
    }

    @Override
    public Fragment visitScan(Plan.Scan scan) {
        if (scan.relation() instanceof ParquetFiles files) {
            return Fragment.ofQuery(selectFields(scan, ordinal -> ParquetReading.column(files, ordinal, exprs))
                    + ParquetReading.table(files, workspace));
        } else if (scan.relation() instanceof DelimitedFiles files) {
            return Fragment.ofQuery(selectFields(scan, ordinal -> DelimitedReading.column(files, ordinal))
                    + DelimitedReading.table(files, workspace));
        }
        return temporaryTable(scan, ((Materialized) scan.relation()).name());
    }

    /** Names the table's columns in its alias, which spares DuckDB a query, unless one of them is read twice. */
    private Fragment temporaryTable(Plan.Scan scan, String table) {
        TreeMap<Integer, String> names = new TreeMap<>();
        for (int i = 0; i < scan.output().size(); i++) {
            names.put(scan.ordinals().get(i), ExprRenderer.name(scan.output().get(i)));
        }
        if (names.isEmpty() || names.size() < scan.output().size()) {
            return Fragment.ofQuery(selectFields(scan, ordinal -> "f" + ordinal) + table);
        }
        StringJoiner columns = new StringJoiner(", ", "(", ")");
        for (int ordinal = 0; ordinal <= names.lastKey(); ordinal++) {
            columns.add(names.getOrDefault(ordinal, "f" + ordinal));
        }
        return Fragment.ofTable(aliased(table, List.of()) + columns);
    }

    /** Returns a scan's query up to its table, given the SQL of each of the relation's fields. */
    private String selectFields(Plan.Scan scan, IntFunction<String> field) {
        List<String> items = new ArrayList<>();
        for (Column column : scan.output()) {
            items.add(field.apply(scan.ordinals().get(items.size())) + " AS " + ExprRenderer.name(column));
        }
        return "SELECT " + list(items) + " FROM ";
    }

    @Override
    public Fragment visitValues(Plan.Values values) {
        List<Column> output = values.output();
        if (output.isEmpty() || values.rows().isEmpty()) {
            List<Assignment> nulls = output.stream()
                    .map(column -> new Assignment(column, Exprs.nullOf(column.type())))
                    .toList();
            return Fragment.ofQuery("SELECT " + list(items(nulls)) + " FROM range("
                    + values.rows().size() + ")");
        }
        Map<Boolean, List<List<Expr>>> byConstancy = values.rows().stream()
                .collect(Collectors.partitioningBy(row -> row.stream().allMatch(Expr.Constant.class::isInstance)));
        List<List<Expr>> constants = byConstancy.getOrDefault(true, List.of());
        if (constants.size() >= FEWEST_APPENDED) {
            Plan rest = new Plan.Values(output, byConstancy.getOrDefault(false, List.of()));
            return Fragment.ofQuery(query(Plans.unionAll(List.of(appended(output, constants), rest), output)));
        }
        String rows = values.rows().stream()
                .map(row -> "(" + exprs.list(row, ", ") + ")")
                .collect(Collectors.joining(", ", "(VALUES ", ")"));
        return Fragment.ofQuery("SELECT * FROM " + aliased(rows, output));
    }

    private Plan appended(List<Column> columns, List<List<Expr>> constants) {
        List<Field> fields = columns.stream().map(Column::field).toList();
        Stream<Row> rows = constants.stream()
                .map(row -> new Row(
                        fields,
                        row.stream().map(cell -> ((Expr.Constant) cell).value()).toList()));
        return workspace.load(fields, rows.iterator()).scan();
    }
}
