package dev.firn.statement.spi.explain;

import dev.firn.api.spi.text.ValueText;
import dev.firn.engine.spi.scan.FileCounts;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.ScanSources;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** EXPLAIN: a row of totals, then a row for each operator of the optimised plan. No data file is read. */
public final class Explanation {
    private static final Listing<Step> LISTING = new Listing<Step>()
            .number("step", step -> step.id().map(id -> 1))
            .number("id", Step::id)
            .text("parentOperators", step -> step.parents().isEmpty() ? null : step.parents())
            .text("operation", Step::operation)
            .text("objects", Step::object)
            .text("alias", step -> null)
            .text("expressions", step -> step.expressions().isEmpty() ? null : step.expressions())
            .number("partitionsTotal", step -> step.files().map(FileCounts::total))
            .number("partitionsAssigned", step -> step.files().map(FileCounts::kept))
            .number("bytesAssigned", step -> step.files().map(FileCounts::keptBytes));

    private final Workspace workspace;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Plan.Shared, Step> shared = new HashMap<>();

    private record Step(
            Optional<Integer> id,
            List<Integer> parents,
            String operation,
            Optional<String> object,
            String expressions,
            Optional<FileCounts> files,
            Optional<Plan> operator) {}

    private Explanation(Workspace workspace) {
        this.workspace = workspace;
    }

    public static Result explain(Statement.Select select, StatementContext context) {
        return LISTING.result(new Explanation(context.workspace())
                .steps(Optimizer.optimize(context.binder().query(select.query()))));
    }

    /** Explains a plan as it stands, with one more column: a note on the whole, and one on each operator. */
    public static Result annotated(
            Plan plan, Workspace workspace, String column, String whole, Function<Plan, String> note) {
        return LISTING.text(
                        column,
                        step -> step.id().isEmpty() ? whole : step.operator().map(note))
                .result(new Explanation(workspace).steps(plan));
    }

    private List<Step> steps(Plan plan) {
        steps.add(new Step(
                Optional.of(0),
                List.of(),
                "Result",
                Optional.empty(),
                names(plan.output()),
                Optional.empty(),
                Optional.empty()));
        add(plan, 0);
        FileCounts all =
                steps.stream().flatMap(step -> step.files().stream()).reduce(new FileCounts(0, 0, 0), FileCounts::plus);
        steps.add(
                0,
                new Step(
                        Optional.empty(),
                        List.of(),
                        "GlobalStats",
                        Optional.empty(),
                        "",
                        Optional.of(all),
                        Optional.empty()));
        return steps;
    }

    private void add(Plan plan, int parent) {
        if (plan instanceof Plan.Shared && shared.containsKey(plan)) {
            shared.get(plan).parents().add(parent);
            return;
        } else if (plan instanceof Plan.Project project
                && project.exprs().stream().allMatch(Expr.Reference.class::isInstance)) {
            add(project.input(), parent);
            return;
        }
        int id = steps.size();
        Optional<Plan.Scan> scan =
                Optional.of(plan).filter(Plan.Scan.class::isInstance).map(Plan.Scan.class::cast);
        steps.add(new Step(
                Optional.of(id),
                new ArrayList<>(List.of(parent)),
                operation(plan),
                scan.map(each -> each.relation().name()),
                expressions(plan),
                scan.flatMap(this::files),
                Optional.of(plan)));
        if (plan instanceof Plan.Shared common) {
            shared.put(common, steps.get(id));
        }
        plan.inputs().forEach(input -> add(input, id));
        plan.exprs().forEach(expr -> Exprs.subplans(expr).forEach(subplan -> add(subplan, id)));
    }

    private Optional<FileCounts> files(Plan.Scan scan) {
        return scan.relation() instanceof ScanSource source
                ? source.countFiles(ScanSources.settled(scan, workspace), workspace)
                : Optional.empty();
    }

    private static String operation(Plan plan) {
        if (plan instanceof Plan.Join join) {
            return switch (join.kind()) {
                case INNER -> join.condition().equals(Exprs.TRUE) ? "CartesianJoin" : "InnerJoin";
                case LEFT -> "LeftOuterJoin";
                case RIGHT -> "RightOuterJoin";
                case FULL -> "FullOuterJoin";
                case SEMI -> "SemiJoin";
                case ANTI -> "AntiJoin";
                case ASOF -> "AsofJoin";
            };
        }
        String name = plan.getClass().getSimpleName();
        return switch (name) {
            case "Scan" -> "TableScan";
            case "Values" -> "ValuesClause";
            case "Range" -> "Generator";
            case "Project" -> "Projection";
            case "Window" -> "WindowFunction";
            case "Unnest" -> "Flatten";
            case "SetOperation" -> "UnionAll";
            case "Shared" -> "WithClause";
            default -> name;
        };
    }

    private static String expressions(Plan plan) {
        if (plan instanceof Plan.Scan || plan instanceof Plan.Values || plan instanceof Plan.Unnest) {
            return names(plan.output());
        }
        String own = text(plan.exprs(), ", ");
        if (plan instanceof Plan.Aggregate aggregate) {
            return "aggExprs: [" + own + "], groupKeys: [" + names(aggregate.keys()) + "]";
        }
        return plan instanceof Plan.Sort sort && sort.limit().isPresent()
                ? "sortKey: [" + own + "], rowCount: " + sort.limit().getAsLong()
                : own;
    }

    private static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    private static String text(List<Expr> exprs, String separator) {
        return exprs.stream().map(Explanation::text).collect(Collectors.joining(separator));
    }

    private static String text(Expr expr) {
        if (expr instanceof Expr.Reference reference) {
            return reference.column().name();
        } else if (expr instanceof Expr.Constant constant) {
            Object value = constant.value();
            String text = value == null ? "NULL" : ValueText.of(value);
            return value == null || value instanceof Number || value instanceof Boolean
                    ? text
                    : "'" + text.replace("'", "''") + "'";
        } else if (expr instanceof Expr.Comparison comparison) {
            return text(comparison.operands(), " " + comparison.operator().symbol() + " ");
        } else if (expr instanceof Expr.And || expr instanceof Expr.Or) {
            return "(" + text(expr.operands(), expr instanceof Expr.And ? " AND " : " OR ") + ")";
        } else if (expr instanceof Expr.Aggregate aggregate) {
            return call(aggregate.operation().name(), aggregate.arguments());
        } else if (expr instanceof Expr.Window window) {
            return text(window.function()) + " OVER (" + text(window.partition(), ", ") + ")";
        }
        return call(
                expr instanceof Expr.Call call
                        ? call.operation().name()
                        : expr.getClass().getSimpleName().toUpperCase(Locale.ROOT),
                expr.operands());
    }

    private static String call(String name, List<Expr> arguments) {
        return name.length() <= 2 && !Character.isLetter(name.charAt(0))
                ? "(" + text(arguments, " " + name + " ") + ")"
                : name + "(" + text(arguments, ", ") + ")";
    }
}
