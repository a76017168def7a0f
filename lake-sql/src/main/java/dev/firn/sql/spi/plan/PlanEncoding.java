package dev.firn.sql.spi.plan;

import dev.firn.api.SqlType;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spells out what a plan means, for digests that are stored. Every word of it is written here, or is an operation's name
 * or variant, so no Java name and no warehouse's SQL takes part. Labels, positions and pruning are left out, and columns
 * are numbered as they appear.
 */
public final class PlanEncoding {
    private final StringBuilder text = new StringBuilder();
    private final Map<Object, Integer> numbers = new HashMap<>();
    private final Function<Plan.Scan, List<String>> sources;

    private PlanEncoding(Function<Plan.Scan, List<String>> sources) {
        this.sources = sources;
    }

    /** Encodes a plan. The function says what a scan reads. */
    public static String of(Plan plan, Function<Plan.Scan, List<String>> sources) {
        PlanEncoding encoding = new PlanEncoding(sources);
        encoding.plan(plan);
        return encoding.text.toString();
    }

    /** Encodes an expression, without subqueries, over some columns. */
    public static String of(Expr expr, List<Column> inputs) {
        PlanEncoding encoding = new PlanEncoding(scan -> List.of());
        encoding.columns(inputs).expr(expr);
        return encoding.text.toString();
    }

    public static String of(SqlType type) {
        PlanEncoding encoding = new PlanEncoding(scan -> List.of());
        encoding.type(type);
        return encoding.text.toString();
    }

    private void plan(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            word("scan").list(sources.apply(scan), this::word).columns(scan.output());
        } else if (plan instanceof Plan.Values values) {
            word("values").columns(values.output()).list(values.rows(), this::exprs);
        } else if (plan instanceof Plan.Range range) {
            word("range").number(range.count()).column(range.column());
        } else if (plan instanceof Plan.LastRows last) {
            word("last rows").columns(last.output());
        } else if (plan instanceof Plan.Shared shared) {
            if (word("shared").isNew(shared)) {
                plan(shared.input());
            }
        } else {
            list(plan.inputs(), this::plan).operator(plan);
        }
    }

    private void operator(Plan plan) {
        if (plan instanceof Plan.Filter filter) {
            word("filter").expr(filter.condition());
        } else if (plan instanceof Plan.Project project) {
            word("project").assignments(project.assignments());
        } else if (plan instanceof Plan.Join join) {
            word("join").word(spelling(join.kind())).flag(join.lateral()).expr(join.condition());
        } else if (plan instanceof Plan.Aggregate groups) {
            word("group").columns(groups.keys()).list(groups.sets(), this::columns);
            assignments(groups.aggregates());
        } else if (plan instanceof Plan.Window window) {
            word("windows").assignments(window.functions());
        } else if (plan instanceof Plan.Unnest unnest) {
            word("unnest").flag(unnest.outer()).assignments(unnest.lists());
        } else if (plan instanceof Plan.SetOperation set) {
            word(spelling(set.operator())).columns(set.output());
        } else if (plan instanceof Plan.Sort sort) {
            word("sort").number(sort.limit().orElse(-1)).number(sort.offset()).order(sort.keys());
        } else {
            word("recursion").columns(((Plan.Recursion) plan).output());
        }
    }

    private void expr(Expr expr) {
        if (expr instanceof Expr.Reference reference) {
            word("column").column(reference.column());
        } else if (expr instanceof Expr.Constant constant) {
            word("constant").type(constant.type()).value(constant.value());
        } else if (expr instanceof Expr.Call call) {
            // A stable call's first argument is its value in this statement.
            int first = call.operation().determinism() == Operation.Determinism.STABLE ? 1 : 0;
            word("call").operation(call.operation()).type(call.type());
            exprs(call.arguments().stream().skip(first).toList());
        } else if (expr instanceof Expr.Condition condition) {
            word(spelling(condition)).exprs(condition.operands());
        } else if (expr instanceof Expr.Case choice) {
            word("case").type(choice.type()).exprs(choice.conditions()).exprs(choice.results());
            expr(choice.otherwise());
        } else if (expr instanceof Expr.Let let) {
            word("let").column(let.column()).exprs(List.of(let.value(), let.body()));
        } else if (expr instanceof Expr.Lambda lambda) {
            word("lambda").columns(lambda.parameters()).expr(lambda.body());
        } else {
            overRows(expr);
        }
    }

    private void overRows(Expr expr) {
        if (expr instanceof Expr.Subquery subquery) {
            word(spelling(subquery.quantifier())).word(spelling(subquery.operator()));
            exprs(subquery.compared()).plan(subquery.plan());
        } else if (expr instanceof Expr.Aggregate aggregate) {
            word("aggregate").operation(aggregate.operation()).type(aggregate.type());
            flag(aggregate.distinct()).exprs(aggregate.arguments()).order(aggregate.order());
            expr(aggregate.filter());
        } else {
            Expr.Window window = (Expr.Window) expr;
            word("over").flag(window.ignoreNulls()).exprs(window.partition()).order(window.order());
            list(window.frame().stream().toList(), this::frame).expr(window.function());
        }
    }

    private void frame(Expr.Frame frame) {
        flag(frame.rows());
        for (Expr.Bound bound : List.of(frame.start(), frame.end())) {
            number(bound.direction()).word(bound.unit()).value(bound.offset().orElse(null));
        }
    }

    private PlanEncoding operation(Operation operation) {
        return word(operation.name()).list(operation.variant(), this::word);
    }

    /** Dates, times and UUIDs have the text that their standards give them. That of a double differs between JDKs. */
    private void value(@Nullable Object value) {
        if (value == null) {
            text.append("null ");
        } else if (value instanceof Double number) {
            number(Double.doubleToLongBits(number));
        } else if (value instanceof BigDecimal number) {
            word(number.toPlainString());
        } else {
            word(value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString());
        }
    }

    private PlanEncoding type(SqlType type) {
        return word(spelling(type.kind()))
                .number(type.precision())
                .number(type.scale())
                .list(
                        type.fields(),
                        field -> word(type.kind() == SqlType.Kind.STRUCT ? field.name() : "")
                                .type(field.type()));
    }

    private PlanEncoding column(Column column) {
        return isNew(column) ? type(column.type()) : this;
    }

    /** Writes the number of a column or a shared plan, and tells whether it has just been given. */
    private boolean isNew(Object node) {
        Integer known = numbers.putIfAbsent(node, numbers.size());
        number(known == null ? numbers.size() - 1 : known);
        return known == null;
    }

    private PlanEncoding columns(List<Column> columns) {
        return list(columns, this::column);
    }

    private PlanEncoding exprs(List<Expr> exprs) {
        return list(exprs, this::expr);
    }

    private void assignments(List<Assignment> assignments) {
        list(assignments, each -> column(each.column()).expr(each.value()));
    }

    private PlanEncoding order(List<SortKey> keys) {
        return list(keys, key -> flag(key.descending()).flag(key.nullsFirst()).expr(key.key()));
    }

    private <T> PlanEncoding list(List<T> items, Consumer<T> encoder) {
        text.append('(');
        items.forEach(encoder);
        text.append(')');
        return this;
    }

    private PlanEncoding word(String word) {
        text.append(word.length()).append(':').append(word).append(' ');
        return this;
    }

    private PlanEncoding number(long number) {
        text.append(number).append(' ');
        return this;
    }

    private PlanEncoding flag(boolean flag) {
        return number(flag ? 1 : 0);
    }

    private static String spelling(Expr.Condition condition) {
        if (condition instanceof Expr.Comparison comparison) {
            return spelling(comparison.operator());
        } else if (condition instanceof Expr.And) {
            return "and";
        } else if (condition instanceof Expr.Or) {
            return "or";
        } else if (condition instanceof Expr.Not) {
            return "not";
        } else if (condition instanceof Expr.IsNull) {
            return "is null";
        } else if (condition instanceof Expr.In) {
            return "in";
        }
        throw new IllegalArgumentException("No encoding for " + condition);
    }

    private static String spelling(Expr.Operator operator) {
        return switch (operator) {
            case EQUAL -> "=";
            case NOT_EQUAL -> "<>";
            case LESS -> "<";
            case LESS_OR_EQUAL -> "<=";
            case GREATER -> ">";
            case GREATER_OR_EQUAL -> ">=";
            case NOT_DISTINCT -> "not distinct";
        };
    }

    private static String spelling(Expr.Quantifier quantifier) {
        return switch (quantifier) {
            case SCALAR -> "scalar";
            case EXISTS -> "exists";
            case ANY -> "any";
        };
    }

    private static String spelling(Plan.JoinKind kind) {
        return switch (kind) {
            case INNER -> "inner";
            case LEFT -> "left";
            case RIGHT -> "right";
            case FULL -> "full";
            case SEMI -> "semi";
            case ANTI -> "anti";
            case ASOF -> "asof";
        };
    }

    private static String spelling(Plan.SetOperator operator) {
        return switch (operator) {
            case UNION_ALL -> "union all";
            case EXCEPT_ALL -> "except all";
            case INTERSECT_ALL -> "intersect all";
        };
    }

    private static String spelling(SqlType.Kind kind) {
        return switch (kind) {
            case NULL -> "null";
            case BOOLEAN -> "boolean";
            case INT32 -> "int";
            case INTEGER -> "long";
            case DECIMAL -> "decimal";
            case FLOAT32 -> "float";
            case DOUBLE -> "double";
            case VARCHAR -> "string";
            case BINARY -> "binary";
            case UUID -> "uuid";
            case DATE -> "date";
            case TIME -> "time";
            case TIMESTAMP_NTZ -> "timestamp";
            case TIMESTAMP_LTZ -> "instant";
            case TIMESTAMP_TZ -> "instant with offset";
            case VARIANT -> "variant";
            case OBJECT -> "object";
            case ARRAY -> "array";
            case LIST -> "list";
            case MAP -> "map";
            case STRUCT -> "struct";
        };
    }
}
