package dev.firn.sql.spi.plan;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Operation.Determinism;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds and walks expressions. Nothing here converts a type; {@code Functions.call} does. */
public final class Exprs {
    public static final Expr.Constant TRUE = new Expr.Constant(true, SqlType.BOOLEAN);
    public static final Expr.Constant FALSE = new Expr.Constant(false, SqlType.BOOLEAN);

    private Exprs() {}

    public static Expr.Constant of(long value) {
        return new Expr.Constant(value, SqlType.BIGINT);
    }

    public static Expr.Constant of(String value) {
        return new Expr.Constant(value, SqlType.VARCHAR);
    }

    public static Expr.Constant of(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static Expr.Constant nullOf(SqlType type) {
        return new Expr.Constant(null, type);
    }

    public static boolean isNullConstant(Expr expr) {
        return expr instanceof Expr.Constant constant && constant.value() == null;
    }

    /** Returns the AND of any number of terms. */
    public static Expr and(List<? extends Expr> terms) {
        List<Expr> flat = new ArrayList<>();
        terms.forEach(term -> flat.addAll(conjuncts(term)));
        return flat.isEmpty() ? TRUE : flat.size() == 1 ? flat.get(0) : new Expr.And(flat);
    }

    public static Expr and(Expr... terms) {
        return and(List.of(terms));
    }

    /** Returns the OR of any number of terms. */
    public static Expr or(List<? extends Expr> terms) {
        return terms.isEmpty() ? FALSE : terms.size() == 1 ? terms.get(0) : new Expr.Or(List.copyOf(terms));
    }

    public static Expr or(Expr... terms) {
        return or(List.of(terms));
    }

    /** Returns the terms that must all hold for the condition to hold. */
    public static List<Expr> conjuncts(Expr condition) {
        return condition instanceof Expr.And and
                ? and.terms()
                : condition.equals(TRUE) ? List.of() : List.of(condition);
    }

    public static Expr equal(Expr left, Expr right) {
        return new Expr.Comparison(Expr.Operator.EQUAL, left, right);
    }

    public static Expr notDistinct(Expr left, Expr right) {
        return new Expr.Comparison(Expr.Operator.NOT_DISTINCT, left, right);
    }

    public static Expr isNotNull(Expr operand) {
        return new Expr.Not(new Expr.IsNull(operand));
    }

    public static Expr exists(Plan rows) {
        return new Expr.Subquery(Expr.Quantifier.EXISTS, List.of(), Expr.Operator.EQUAL, rows);
    }

    /** Returns a call that no SQL text spelled out, and that therefore has no position. */
    public static Expr call(Operation operation, SqlType type, Expr... arguments) {
        return new Expr.Call(operation, List.of(arguments), type, Position.NONE);
    }

    public static List<Expr> references(List<Column> columns) {
        return columns.stream().<Expr>map(Column::reference).toList();
    }

    /** Returns {@code CASE WHEN condition THEN result ELSE otherwise END}, with the type of the result. */
    public static Expr when(Expr condition, Expr result, Expr otherwise) {
        if (condition instanceof Expr.Constant && result.type().equals(otherwise.type())) {
            return condition.equals(TRUE) ? result : otherwise;
        }
        return new Expr.Case(List.of(condition), List.of(result), otherwise, result.type());
    }

    /** Builds an expression that reads a value several times, without evaluating or spelling it several times. */
    public static Expr let(Expr value, Function<Expr, Expr> body) {
        return let(List.of(value), bound -> body.apply(bound.get(0)));
    }

    /** As {@link #let(Expr, Function)}, for several values. */
    public static Expr let(List<Expr> values, Function<List<Expr>, Expr> body) {
        List<Expr> bound = values.stream()
                .map(value ->
                        isAtom(value) ? value : Column.of("LET", value.type()).reference())
                .toList();
        Expr result = body.apply(bound);
        for (int i = values.size() - 1; i >= 0; i--) {
            if (!isAtom(values.get(i))) {
                result = new Expr.Let(((Expr.Reference) bound.get(i)).column(), values.get(i), result);
            }
        }
        return result;
    }

    /** Tells whether an expression is a column or a constant, which costs nothing to repeat. */
    public static boolean isAtom(Expr expr) {
        return expr instanceof Expr.Reference || expr instanceof Expr.Constant;
    }

    /** Returns the columns that an expression reads from its input or from enclosing queries. */
    public static Set<Column> columns(Expr expr) {
        Set<Column> columns = new HashSet<>();
        addColumns(expr, columns);
        return columns;
    }

    private static void addColumns(Expr expr, Set<Column> columns) {
        if (expr instanceof Expr.Reference reference) {
            columns.add(reference.column());
        } else if (expr instanceof Expr.Subquery subquery) {
            columns.addAll(Plans.outerColumns(subquery.plan()));
        }
        for (Expr operand : expr.operands()) {
            addColumns(operand, columns);
        }
        if (expr instanceof Expr.Lambda lambda) {
            lambda.parameters().forEach(columns::remove);
        } else if (expr instanceof Expr.Let let) {
            columns.remove(let.column());
        }
    }

    /** Returns the substitution of one list of columns for another, by position. */
    public static Map<Column, Expr> mapping(List<Column> from, List<Column> to) {
        Map<Column, Expr> mapping = new HashMap<>();
        for (int i = 0; i < from.size(); i++) {
            mapping.put(from.get(i), to.get(i).reference());
        }
        return mapping;
    }

    /** Replaces references to columns, inside subqueries too. */
    public static Expr substitute(Expr expr, Map<Column, ? extends Expr> values) {
        return replace(expr, each -> each instanceof Expr.Reference reference ? values.get(reference.column()) : null);
    }

    /** Replaces the outermost parts for which the function has a value, inside subqueries too. */
    public static Expr replace(Expr expr, Function<Expr, @Nullable Expr> values) {
        Expr value = values.apply(expr);
        if (value != null) {
            return value;
        }
        Expr changed = expr.withOperands(operand -> replace(operand, values));
        return changed instanceof Expr.Subquery subquery
                ? subquery.withPlan(replace(subquery.plan(), values))
                : changed;
    }

    /** As {@link #replace(Expr, Function)}, for all the expressions of a subquery's plan. */
    public static Plan replace(Plan plan, Function<Expr, @Nullable Expr> values) {
        return plan instanceof Plan.Shared
                ? plan
                : plan.with(input -> replace(input, values), expr -> replace(expr, values));
    }

    /** Returns the plans of the subqueries directly in an expression. */
    public static List<Plan> subplans(Expr expr) {
        List<Plan> plans = new ArrayList<>();
        addSubplans(expr, plans);
        return plans;
    }

    private static void addSubplans(Expr expr, List<Plan> plans) {
        if (expr instanceof Expr.Subquery subquery) {
            plans.add(subquery.plan());
        }
        for (Expr operand : expr.operands()) {
            addSubplans(operand, plans);
        }
    }

    /** Replaces the plans of the subqueries directly in an expression. */
    public static Expr withSubplans(Expr expr, UnaryOperator<Plan> change) {
        return hasSubquery(expr) ? rebuilt(expr, change) : expr;
    }

    private static Expr rebuilt(Expr expr, UnaryOperator<Plan> change) {
        Expr changed = expr.withOperands(operand -> rebuilt(operand, change));
        return changed instanceof Expr.Subquery subquery ? subquery.withPlan(change.apply(subquery.plan())) : changed;
    }

    public static boolean hasSubquery(Expr expr) {
        return !isAtom(expr) && expr.anyMatch(each -> each instanceof Expr.Subquery);
    }

    /** Returns the least deterministic of an expression's operations, leaving subqueries' plans aside. */
    public static Determinism determinism(Expr expr) {
        if (expr.anyMatch(each -> is(each, Determinism.VOLATILE))) {
            return Determinism.VOLATILE;
        }
        return expr.anyMatch(each -> is(each, Determinism.STABLE)) ? Determinism.STABLE : Determinism.IMMUTABLE;
    }

    private static boolean is(Expr expr, Determinism determinism) {
        return (expr instanceof Expr.Call call && call.operation().determinism() == determinism)
                || (expr instanceof Expr.Aggregate aggregate
                        && aggregate.operation().determinism() == determinism);
    }
}
