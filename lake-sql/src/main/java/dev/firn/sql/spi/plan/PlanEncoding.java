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
 * Encodes the meaning of a plan as text, from which stored fingerprints are made. Each word comes from this class or is
 * an operation's name or variant, so neither Java names nor a warehouse's SQL affect it. Labels, positions and pruning
 * are left out, and columns are numbered as they appear.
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

    private PlanEncoding plan(Plan plan) {
        return plan.accept(new Operators());
    }

    private PlanEncoding inputs(Plan plan) {
        return list(plan.inputs(), this::plan);
    }

    private PlanEncoding expr(Expr expr) {
        return expr.accept(new Expressions());
    }

    private final class Operators implements PlanVisitor<PlanEncoding> {
        @Override
        public PlanEncoding visitScan(Plan.Scan scan) {
            return word("scan")
                    .list(sources.apply(scan), PlanEncoding.this::word)
                    .columns(scan.output());
        }

        @Override
        public PlanEncoding visitValues(Plan.Values values) {
            return word("values").columns(values.output()).list(values.rows(), PlanEncoding.this::exprs);
        }

        @Override
        public PlanEncoding visitRange(Plan.Range range) {
            return word("range").number(range.count()).column(range.column());
        }

        @Override
        public PlanEncoding visitFilter(Plan.Filter filter) {
            return inputs(filter).word("filter").expr(filter.condition());
        }

        @Override
        public PlanEncoding visitProject(Plan.Project project) {
            return inputs(project).word("project").assignments(project.assignments());
        }

        @Override
        public PlanEncoding visitJoin(Plan.Join join) {
            return inputs(join)
                    .word("join")
                    .word(spelling(join.kind()))
                    .flag(join.lateral())
                    .expr(join.condition());
        }

        @Override
        public PlanEncoding visitAggregate(Plan.Aggregate aggregate) {
            return inputs(aggregate)
                    .word("group")
                    .columns(aggregate.keys())
                    .list(aggregate.sets(), PlanEncoding.this::columns)
                    .assignments(aggregate.aggregates());
        }

        @Override
        public PlanEncoding visitWindow(Plan.Window window) {
            return inputs(window).word("windows").assignments(window.functions());
        }

        @Override
        public PlanEncoding visitUnnest(Plan.Unnest unnest) {
            return inputs(unnest).word("unnest").flag(unnest.outer()).assignments(unnest.lists());
        }

        @Override
        public PlanEncoding visitSetOperation(Plan.SetOperation set) {
            return inputs(set).word(spelling(set.operator())).columns(set.output());
        }

        @Override
        public PlanEncoding visitSort(Plan.Sort sort) {
            return inputs(sort)
                    .word("sort")
                    .number(sort.limit().orElse(-1))
                    .number(sort.offset())
                    .order(sort.keys());
        }

        @Override
        public PlanEncoding visitRecursion(Plan.Recursion recursion) {
            return inputs(recursion).word("recursion").columns(recursion.output());
        }

        @Override
        public PlanEncoding visitLastRows(Plan.LastRows last) {
            return word("last rows").columns(last.output());
        }

        @Override
        public PlanEncoding visitShared(Plan.Shared shared) {
            return word("shared").isNew(shared) ? plan(shared.input()) : PlanEncoding.this;
        }
    }

    private final class Expressions implements ExprVisitor<PlanEncoding> {
        @Override
        public PlanEncoding visitReference(Expr.Reference reference) {
            return word("column").column(reference.column());
        }

        @Override
        public PlanEncoding visitConstant(Expr.Constant constant) {
            return word("constant").type(constant.type()).value(constant.value());
        }

        @Override
        public PlanEncoding visitCall(Expr.Call call) {
            // A stable call's first argument is its value in this statement.
            int first = call.operation().determinism() == Operation.Determinism.STABLE ? 1 : 0;
            return word("call")
                    .operation(call.operation())
                    .type(call.type())
                    .exprs(call.arguments().stream().skip(first).toList());
        }

        @Override
        public PlanEncoding visitComparison(Expr.Comparison comparison) {
            return word(spelling(comparison.operator())).exprs(comparison.operands());
        }

        @Override
        public PlanEncoding visitAnd(Expr.And and) {
            return word("and").exprs(and.terms());
        }

        @Override
        public PlanEncoding visitOr(Expr.Or or) {
            return word("or").exprs(or.terms());
        }

        @Override
        public PlanEncoding visitNot(Expr.Not not) {
            return word("not").exprs(not.operands());
        }

        @Override
        public PlanEncoding visitIsNull(Expr.IsNull test) {
            return word("is null").exprs(test.operands());
        }

        @Override
        public PlanEncoding visitIn(Expr.In in) {
            return word("in").exprs(in.operands());
        }

        @Override
        public PlanEncoding visitCase(Expr.Case choice) {
            return word("case")
                    .type(choice.type())
                    .exprs(choice.conditions())
                    .exprs(choice.results())
                    .expr(choice.otherwise());
        }

        @Override
        public PlanEncoding visitLet(Expr.Let let) {
            return word("let").column(let.column()).exprs(List.of(let.value(), let.body()));
        }

        @Override
        public PlanEncoding visitLambda(Expr.Lambda lambda) {
            return word("lambda").columns(lambda.parameters()).expr(lambda.body());
        }

        @Override
        public PlanEncoding visitSubquery(Expr.Subquery subquery) {
            return word(spelling(subquery.quantifier()))
                    .word(spelling(subquery.operator()))
                    .exprs(subquery.compared())
                    .plan(subquery.plan());
        }

        @Override
        public PlanEncoding visitAggregate(Expr.Aggregate aggregate) {
            word("aggregate")
                    .operation(aggregate.operation())
                    .type(aggregate.type())
                    .flag(aggregate.distinct());
            return exprs(aggregate.arguments()).order(aggregate.order()).expr(aggregate.filter());
        }

        @Override
        public PlanEncoding visitWindow(Expr.Window window) {
            word("over").flag(window.ignoreNulls()).exprs(window.partition()).order(window.order());
            return list(window.frame().stream().toList(), PlanEncoding.this::frame)
                    .expr(window.function());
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

    /**
     * Writes a constant. A double is written as its bits, because its text differs between JDKs; other types have a
     * standard text.
     */
    private PlanEncoding value(@Nullable Object value) {
        if (value == null) {
            text.append("null ");
        } else if (value instanceof Double number) {
            number(Double.doubleToLongBits(number));
        } else if (value instanceof BigDecimal number) {
            word(number.toPlainString());
        } else {
            word(value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString());
        }
        return this;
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

    /** Writes the number of a column or a shared plan, and tells whether this is its first appearance. */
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

    private PlanEncoding assignments(List<Assignment> assignments) {
        return list(assignments, each -> column(each.column()).expr(each.value()));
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
