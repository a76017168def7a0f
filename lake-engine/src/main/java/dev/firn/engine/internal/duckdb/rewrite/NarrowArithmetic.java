package dev.firn.engine.internal.duckdb.rewrite;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps decimal arithmetic in 64 bits where the bounds of the scanned files prove that it fits, which is several times
 * faster than the 128 bits that its types ask for. DuckDB still checks for overflow, so a false bound in a manifest
 * gives an error and never a wrong number.
 */
public final class NarrowArithmetic {
    private final Map<Plan.Shared, Bounded> shared = new HashMap<>();

    /** A plan, and the greatest magnitude of some of its columns. */
    private record Bounded(Plan plan, Map<Column, BigDecimal> limits) {}

    /** A number in 64 bits, and its greatest magnitude. */
    private record Narrow(Expr value, BigDecimal limit) {}

    private NarrowArithmetic() {}

    public static Plan apply(Plan plan) {
        return new NarrowArithmetic().rewrite(plan).plan();
    }

    private Bounded rewrite(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return new Bounded(scan, limits(scan));
        } else if (plan instanceof Plan.Shared && shared.containsKey(plan)) {
            return shared.get(plan);
        }
        List<Bounded> inputs = new ArrayList<>();
        Plan below = plan.with(
                input -> {
                    inputs.add(rewrite(input));
                    return inputs.get(inputs.size() - 1).plan();
                },
                expr -> Exprs.withSubplans(expr, subplan -> rewrite(subplan).plan()));
        if (plan instanceof Plan.SetOperation || plan instanceof Plan.Recursion) {
            return new Bounded(below, widest(below.output(), inputs));
        }
        Map<Column, BigDecimal> limits = new HashMap<>();
        inputs.forEach(input -> limits.putAll(input.limits()));
        Bounded result = new Bounded(
                limits.isEmpty() ? below : below.with(input -> input, expr -> rewrite(expr, limits)),
                below instanceof Plan.Project project ? projected(project, limits) : passed(below, limits));
        if (plan instanceof Plan.Shared original) {
            shared.put(original, result);
        }
        return result;
    }

    private static Map<Column, BigDecimal> limits(Plan.Scan scan) {
        Map<Column, BigDecimal> limits = new HashMap<>();
        if (scan.relation() instanceof ParquetFiles files) {
            List<Field> fields = files.fields();
            for (int i = 0; i < scan.output().size(); i++) {
                BigDecimal limit = files.magnitudes()
                        .get(fields.get(scan.ordinals().get(i)).name());
                if (limit != null) {
                    limits.put(scan.output().get(i), limit);
                }
            }
        }
        return limits;
    }

    private static Map<Column, BigDecimal> widest(List<Column> output, List<Bounded> operands) {
        Map<Column, BigDecimal> limits = new HashMap<>();
        Set<Column> unknown = new HashSet<>();
        for (Bounded operand : operands) {
            List<Column> own = operand.plan().output();
            for (int i = 0; i < output.size(); i++) {
                BigDecimal limit = operand.limits().get(own.get(i));
                if (limit == null) {
                    unknown.add(output.get(i));
                } else {
                    limits.merge(output.get(i), limit, BigDecimal::max);
                }
            }
        }
        limits.keySet().removeAll(unknown);
        return limits;
    }

    private static Map<Column, BigDecimal> passed(Plan plan, Map<Column, BigDecimal> limits) {
        Map<Column, BigDecimal> passed = new HashMap<>(limits);
        if (!passed.isEmpty()) {
            passed.keySet()
                    .retainAll(new HashSet<>(plan instanceof Plan.Aggregate groups ? groups.keys() : plan.output()));
        }
        return passed;
    }

    private static Map<Column, BigDecimal> projected(Plan.Project project, Map<Column, BigDecimal> limits) {
        Map<Column, BigDecimal> projected = new HashMap<>();
        for (Assignment each : project.assignments()) {
            narrow(each.value(), limits).ifPresent(narrow -> projected.put(each.column(), narrow.limit()));
        }
        return projected;
    }

    private static Expr rewrite(Expr expr, Map<Column, BigDecimal> limits) {
        if (expr instanceof Expr.Aggregate sum && sum.operation().equals(Operations.SUM)) {
            return sum.withOperands(operand -> narrowed(operand, limits).orElseGet(() -> rewrite(operand, limits)));
        }
        return narrowed(expr, limits)
                .map(narrow -> DuckDbTemplates.sql(expr.type(), "CAST(#1 AS #T)", narrow))
                .orElseGet(() -> expr.withOperands(operand -> rewrite(operand, limits)));
    }

    private static Optional<Expr> narrowed(Expr expr, Map<Column, BigDecimal> limits) {
        return expr instanceof Expr.Call && expr.type().kind() == SqlType.Kind.DECIMAL && !isNarrow(expr.type())
                ? narrow(expr, limits).map(Narrow::value)
                : Optional.empty();
    }

    private static boolean isNarrow(SqlType type) {
        return type.kind() == SqlType.Kind.DECIMAL && type.precision() <= Operations.NARROW_DIGITS;
    }

    private static Optional<Narrow> narrow(Expr expr, Map<Column, BigDecimal> limits) {
        SqlType type = expr.type();
        if (!type.isExact() || type.scale() >= Operations.NARROW_DIGITS) {
            return Optional.empty();
        }
        SqlType narrow = SqlType.decimal(Operations.NARROW_DIGITS, type.scale());
        BigDecimal tooLarge = BigDecimal.TEN.pow(Numbers.wholeDigits(narrow));
        Optional<Narrow> found = Optional.empty();
        if (expr instanceof Expr.Call call) {
            found = operation(call, narrow, limits);
        } else if (Exprs.isAtom(expr)) {
            found = Optional.of(new Narrow(
                    isNarrow(type) ? expr : DuckDbTemplates.sql(narrow, "CAST(#1 AS #T)", expr), limit(expr, limits)));
        }
        return found.filter(each -> each.limit().compareTo(tooLarge) < 0);
    }

    private static BigDecimal limit(Expr atom, Map<Column, BigDecimal> limits) {
        BigDecimal byType = BigDecimal.TEN.pow(Numbers.wholeDigits(atom.type()));
        if (atom instanceof Expr.Constant constant && constant.value() != null) {
            return Numbers.exact(constant.value()).abs();
        }
        return atom instanceof Expr.Reference reference ? limits.getOrDefault(reference.column(), byType) : byType;
    }

    private static Optional<Narrow> operation(Expr.Call call, SqlType narrow, Map<Column, BigDecimal> limits) {
        Operation operation = call.operation();
        boolean product = operation.equals(Operations.MULTIPLY);
        boolean exact = product
                ? call.arguments().stream()
                                .mapToInt(factor -> factor.type().scale())
                                .sum()
                        == narrow.scale()
                : operation.equals(Operations.ADD) || operation.equals(Operations.SUBTRACT);
        if (!exact) {
            return Optional.empty();
        }
        return narrow(call.arguments().get(0), limits)
                .flatMap(a -> narrow(call.arguments().get(1), limits)
                        .map(b -> new Narrow(
                                DuckDbTemplates.sql(narrow, "#1 " + operation.name() + " #2", a.value(), b.value()),
                                product
                                        ? a.limit().multiply(b.limit())
                                        : a.limit().add(b.limit()))));
    }
}
