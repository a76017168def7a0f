package dev.firn.engine.internal.duckdb;

import static dev.firn.engine.internal.duckdb.DuckDbExprRenderer.name;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.engine.spi.warehouse.DelimitedFiles;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.EvaluationOrder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renders one plan as the engine's SQL. A column is called by its id everywhere, so no name of a user's appears, and a
 * correlated subquery needs no aliases. A plan without columns selects the constant 1.
 */
final class PlanSql {
    /** From this many rows of constants on, an appender is faster than the engine's parser. */
    private static final int FEWEST_APPENDED = 100;

    private final Workspace workspace;
    private final DuckDbExprRenderer exprs;
    private final Map<Plan.Shared, String> sharedNames = new HashMap<>();
    private final List<String> sharedDefinitions = new ArrayList<>();
    private int aliases;

    PlanSql(Workspace workspace, Kernels.Calls kernels) {
        this.workspace = workspace;
        this.exprs = new DuckDbExprRenderer(this, kernels);
    }

    /** Returns a whole query, whose select list is made from the SQL of the plan's columns. */
    String statement(Plan plan, Function<List<String>, List<String>> selectList) {
        List<Assignment> assignments = plan instanceof Plan.Project project ? project.assignments() : keep(plan);
        List<String> items = selectList.apply(
                assignments.stream().map(each -> exprs.render(each.value())).toList());
        String query = select(items, plan instanceof Plan.Project project ? project.input() : plan);
        return sharedDefinitions.isEmpty() ? query : "WITH " + String.join(", ", sharedDefinitions) + " " + query;
    }

    /** Returns a query with exactly the plan's columns. */
    String query(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return select(items(project.assignments()), project.input());
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (plan instanceof Plan.Window window) {
            return window(window);
        } else if (plan instanceof Plan.Unnest unnest) {
            return unnest(unnest);
        } else if (plan instanceof Plan.Scan scan) {
            return scan(scan);
        } else if (plan instanceof Plan.Values values) {
            return values(values);
        }
        return select(names(plan.output()), plan);
    }

    /** The engine takes no random value, sequence or subquery as a window's key, so those are computed first. */
    private String window(Plan.Window window) {
        List<Assignment> first = new ArrayList<>();
        UnaryOperator<Expr> settle = operand -> {
            if (Exprs.determinism(operand) != Operation.Determinism.VOLATILE && !Exprs.hasSubquery(operand)) {
                return operand;
            }
            first.add(Assignment.of("KEY", operand));
            return first.get(first.size() - 1).column().reference();
        };
        List<Assignment> functions = window.functions().stream()
                .map(each -> new Assignment(each.column(), each.value().withOperands(settle)))
                .toList();
        return first.isEmpty()
                ? selectAll(window.input(), items(functions))
                : select(names(window.output()), new Plan.Window(Plans.extend(window.input(), first), functions));
    }

    private static List<Assignment> keep(Plan plan) {
        return plan.output().stream().map(Assignment::keep).toList();
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(DuckDbExprRenderer::name).toList();
    }

    private static String list(List<String> items) {
        return items.isEmpty() ? "1" : String.join(", ", items);
    }

    private List<String> items(List<Assignment> assignments) {
        List<String> items = new ArrayList<>();
        for (Assignment each : assignments) {
            String value = exprs.render(each.value());
            items.add(value.equals(name(each.column())) ? value : value + " AS " + name(each.column()));
        }
        return items;
    }

    /** A sort joins the block that selects from it, which is how its order reaches the result. */
    private String select(List<String> items, Plan input) {
        if (!(input instanceof Plan.Sort sort)) {
            return "SELECT " + list(items) + fromWhere(input);
        }
        return "SELECT " + list(items) + fromWhere(sort.input()) + exprs.orderBy(sort.keys())
                + (sort.limit().isPresent() ? " LIMIT " + sort.limit().getAsLong() : "")
                + (sort.offset() > 0 ? " OFFSET " + sort.offset() : "");
    }

    private String selectAll(Plan input, List<String> more) {
        return "SELECT "
                + list(Stream.concat(names(input.output()).stream(), more.stream())
                        .toList()) + fromWhere(input);
    }

    private String fromWhere(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            return " FROM " + table(filter.input()) + " WHERE " + exprs.render(EvaluationOrder.ordered(filter));
        }
        return plan.equals(Plans.ONE_ROW) ? "" : " FROM " + table(plan);
    }

    /** Joins stay in one FROM clause, as the engine does not reorder them across a subquery. */
    private String table(Plan plan) {
        if (plan instanceof Plan.Join join) {
            String kind = join.kind() == Plan.JoinKind.ASOF
                    ? "ASOF LEFT"
                    : join.kind().name();
            // An outer lateral join takes few conditions of its own, but any inside its subquery.
            String right = join.lateral()
                    ? "LATERAL " + aliased(query(Plans.filter(join.right(), join.condition())), List.of()) + " ON true"
                    : table(join.right()) + " ON " + exprs.render(join.condition());
            return "(" + table(join.left()) + " " + kind + " JOIN " + right + ")";
        } else if (plan instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.EXCEPT_ALL) {
            return aliased(difference(set), List.of());
        } else if (plan instanceof Plan.SetOperation set) {
            String operator = ") " + set.operator().name().replace('_', ' ') + " (";
            return aliased(
                    set.operands().stream().map(this::query).collect(Collectors.joining(operator, "(", ")")),
                    set.output());
        } else if (plan instanceof Plan.Shared shared) {
            return sharedName(shared) + " AS t" + ++aliases;
        } else if (plan instanceof Plan.Range range) {
            return "range(" + range.count() + ") AS t" + ++aliases + "(" + name(range.column()) + ")";
        } else if (plan instanceof Plan.LastRows last) {
            return recursionName(last) + " AS t" + ++aliases;
        } else if (plan instanceof Plan.Recursion recursion) {
            String name = recursionName(recursion);
            return aliased(
                    "WITH RECURSIVE " + name + "(" + list(names(recursion.output())) + ") AS (("
                            + query(recursion.anchor()) + ") UNION ALL (" + query(recursion.step()) + ")) FROM " + name,
                    List.of());
        }
        return aliased(query(plan), List.of());
    }

    /** Sums weights, as the engine's own EXCEPT ALL sorts both sides. Copies are made a thousand at a time, in little memory. */
    private String difference(Plan.SetOperation set) {
        String columns = names(set.output()).stream().map(name -> name + ", ").collect(Collectors.joining());
        List<Plan> weighted = new ArrayList<>();
        for (Plan operand : set.operands()) {
            weighted.add(Plans.extend(
                    Plans.renamed(operand), List.of(Assignment.of("WEIGHT", Exprs.of(weighted.isEmpty() ? 1 : -1)))));
        }
        String all = weighted.stream().map(this::query).collect(Collectors.joining(") UNION ALL (", "((", "))"));
        String summed = "SELECT " + columns + "CAST(sum(w) AS BIGINT) AS n FROM " + all + " AS t(" + columns
                + "w) GROUP BY ALL HAVING sum(w) > 0";
        String batches = "SELECT " + columns + "n - unnest(range(0, n, 1000)) AS rest FROM (" + summed + ")";
        return "SELECT " + list(names(set.output())) + " FROM (SELECT " + columns
                + "unnest(range(least(rest, 1000))) FROM (" + batches + "))";
    }

    private String aliased(String query, List<Column> columns) {
        return "(" + query + ") AS t" + ++aliases + (columns.isEmpty() ? "" : "(" + list(names(columns)) + ")");
    }

    private static String recursionName(Plan plan) {
        return "r" + plan.output().get(0).id();
    }

    private String sharedName(Plan.Shared shared) {
        String name = sharedNames.get(shared);
        if (name == null) {
            String query = query(shared.input());
            name = "s" + sharedNames.size();
            sharedNames.put(shared, name);
            sharedDefinitions.add(name + " AS MATERIALIZED (" + query + ")");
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
        return "SELECT " + (items.isEmpty() ? "count()" : list(items)) + fromWhere(aggregate.input())
                + (groups.isEmpty() ? "" : " GROUP BY " + groups);
    }

    private String unnest(Plan.Unnest unnest) {
        List<String> items = new ArrayList<>(names(unnest.input().output()));
        for (Assignment list : unnest.lists()) {
            String name = name(list.column());
            String rows = unnest.outer() ? "CASE WHEN len(" + name + ") > 0 THEN " + name + " ELSE [NULL] END" : name;
            items.add("unnest(" + rows + ") AS " + name);
        }
        return "SELECT " + list(items) + " FROM "
                + aliased(selectAll(unnest.input(), items(unnest.lists())), List.of());
    }

    private String scan(Plan.Scan scan) {
        List<String> items = new ArrayList<>();
        for (int i = 0; i < scan.output().size(); i++) {
            int ordinal = scan.ordinals().get(i);
            String value = scan.relation() instanceof ParquetFiles files
                    ? ParquetReading.column(files, ordinal, exprs)
                    : scan.relation() instanceof DelimitedFiles text
                            ? DelimitedReading.column(text, ordinal)
                            : "f" + ordinal;
            items.add(value + " AS " + name(scan.output().get(i)));
        }
        String from = scan.relation() instanceof ParquetFiles files
                ? ParquetReading.table(files, workspace)
                : scan.relation() instanceof DelimitedFiles text
                        ? DelimitedReading.table(text, workspace)
                        : ((Materialized) scan.relation()).name();
        return "SELECT " + list(items) + " FROM " + from;
    }

    private String values(Plan.Values values) {
        List<Column> output = values.output();
        if (output.isEmpty() || values.rows().isEmpty()) {
            List<Assignment> nulls = output.stream()
                    .map(column -> new Assignment(column, Exprs.nullOf(column.type())))
                    .toList();
            return "SELECT " + list(items(nulls)) + " FROM range("
                    + values.rows().size() + ")";
        }
        Map<Boolean, List<List<Expr>>> byConstancy = values.rows().stream()
                .collect(Collectors.partitioningBy(row -> row.stream().allMatch(Expr.Constant.class::isInstance)));
        List<List<Expr>> constants = byConstancy.getOrDefault(true, List.of());
        if (constants.size() >= FEWEST_APPENDED) {
            Plan rest = new Plan.Values(output, byConstancy.getOrDefault(false, List.of()));
            return query(Plans.unionAll(List.of(appended(output, constants), rest), output));
        }
        String rows = values.rows().stream()
                .map(row -> "(" + exprs.list(row, ", ") + ")")
                .collect(Collectors.joining(", ", "VALUES ", ""));
        return "SELECT * FROM " + aliased(rows, output);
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
