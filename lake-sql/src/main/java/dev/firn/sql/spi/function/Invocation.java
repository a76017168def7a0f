package dev.firn.sql.spi.function;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.trino.TrinoAggregates;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One call of a function, as its definition sees it. Arguments are counted from 0, and bound when first asked for. */
public final class Invocation extends CallSite {
    private final SqlFunction function;
    private final String name;
    private final List<Argument> arguments;
    private final Clauses clauses;
    private final Map<Integer, Expr> values = new HashMap<>();

    /**
     * What the definition has read from the call other than values, such as a date part. It becomes the operations'
     * variant.
     */
    private final SortedSet<String> variant = new TreeSet<>();

    private boolean orderUsed;
    private boolean nullTreatmentUsed;

    /** One argument, which is usually a value. */
    @FunctionalInterface
    public interface Argument {
        Expr value();

        /** Returns the argument's text when it is one bare word, as a date part may be. */
        default Optional<String> word() {
            return Optional.empty();
        }

        default Optional<Expr.Lambda> lambda() {
            return Optional.empty();
        }
    }

    /** DISTINCT, WITHIN GROUP, IGNORE NULLS, FROM LAST and OVER. The keys are as written, not yet made sortable. */
    public record Clauses(
            boolean distinct, List<SortKey> withinGroup, boolean ignoreNulls, boolean fromLast, Optional<Over> over) {
        public static final Clauses NONE = new Clauses(false, List.of(), false, false, Optional.empty());
    }

    /** A bound OVER clause. */
    public record Over(List<Expr> partition, List<SortKey> order, Optional<Expr.Frame> frame) {
        public Over with(Expr.Frame other) {
            return new Over(partition, order, Optional.of(other));
        }

        public Expr apply(Expr.Aggregate function, boolean ignoreNulls) {
            return new Expr.Window(function, ignoreNulls, partition, order, frame);
        }
    }

    public Invocation(SqlFunction function, String name, CallSite site, List<Argument> arguments, Clauses clauses) {
        super(site.builtins(), site.environment(), site.position());
        this.function = function;
        this.name = name;
        this.arguments = arguments;
        this.clauses = clauses;
    }

    /** Applies the function's definition, and refuses any clause that it has no use for. */
    public Expr bind() {
        if (!function.accepts(count())) {
            throw error(ErrorCode.INVALID_STATEMENT, "Wrong number of arguments for " + name + ": " + count())
                    .withRemedy("It is written " + name + "(" + function.parameters() + ").");
        }
        boolean over = clauses.over().isPresent();
        refuse(over && function.kind() == SqlFunction.Kind.SCALAR, "takes no OVER clause");
        refuse(!over && function.kind() == SqlFunction.Kind.WINDOW, "needs an OVER clause");
        refuse(clauses.distinct() && function.kind() != SqlFunction.Kind.AGGREGATE, "takes no DISTINCT");
        try {
            Expr result = function.definition().apply(this);
            refuse(!orderUsed && !clauses.withinGroup().isEmpty(), "takes no WITHIN GROUP clause");
            refuse(!nullTreatmentUsed && (clauses.ignoreNulls() || clauses.fromLast()), "takes no such clause");
            if (function.revision() > 0) {
                variant.add(function.name() + " revision " + function.revision());
            }
            return variant.isEmpty() ? result : withVariant(result);
        } catch (FirnException e) {
            throw e.at(position());
        }
    }

    /** Adds the variant to the operations that the definition made, and not to those of the arguments. */
    private Expr withVariant(Expr expr) {
        if (values.containsValue(expr)) {
            return expr;
        }
        Expr marked = expr.withOperands(this::withVariant);
        if (marked instanceof Expr.Call call) {
            return new Expr.Call(call.operation().withVariant(variant), call.arguments(), call.type(), call.position());
        } else if (marked instanceof Expr.Window over) {
            return new Expr.Window(
                    marked(over.function()), over.ignoreNulls(), over.partition(), over.order(), over.frame());
        }
        return marked instanceof Expr.Aggregate aggregate ? marked(aggregate) : marked;
    }

    private Expr.Aggregate marked(Expr.Aggregate aggregate) {
        return aggregate.withOperation(aggregate.operation().withVariant(variant));
    }

    /** Refuses the call if the condition holds; the complaint completes "Function NAME ...". */
    public void refuse(boolean condition, String complaint) {
        if (condition) {
            throw error(ErrorCode.INVALID_STATEMENT, "Function " + name + " " + complaint);
        }
    }

    /** Returns the error for arguments whose types the function does not take. */
    public FirnException mismatch() {
        String types =
                values.values().stream().map(value -> value.type().toString()).collect(Collectors.joining(", "));
        return error(ErrorCode.TYPE_MISMATCH, "Invalid argument types for '" + name + "': (" + types + ")");
    }

    /** Returns the name that the call used, which may be a synonym. */
    public String name() {
        if (!name.equals(function.name())) {
            variant.add(name);
        }
        return name;
    }

    public int count() {
        return arguments.size();
    }

    public Expr value(int index) {
        Expr value = values.get(index);
        if (value == null) {
            value = arguments.get(index).value();
            values.put(index, value);
        }
        return value;
    }

    public List<Expr> values() {
        return IntStream.range(0, count()).mapToObj(this::value).toList();
    }

    public SqlType type(int index) {
        return value(index).type();
    }

    /** Returns an argument, converted implicitly. */
    public Expr as(int index, SqlType type) {
        return coerce(value(index), type);
    }

    /** Returns an optional argument, converted implicitly to the type of its default. */
    public Expr or(int index, Expr fallback) {
        return index < count() ? as(index, fallback.type()) : fallback;
    }

    public Expr text(int index) {
        return as(index, SqlType.VARCHAR);
    }

    public Expr integer(int index) {
        return as(index, SqlType.BIGINT);
    }

    /** Returns an argument as an integer, a decimal or a FLOAT. */
    public Expr number(int index) {
        return builtins().number(this, value(index)).orElseThrow(this::mismatch);
    }

    /** Returns the value of an argument that must be a constant other than NULL. */
    public <T> T constant(int index, SqlType type, Class<T> javaClass) {
        if (as(index, type) instanceof Expr.Constant constant && constant.value() != null) {
            variant.add(index + "=" + constant.value());
            return javaClass.cast(constant.value());
        }
        throw error(ErrorCode.INVALID_STATEMENT, "Argument " + (index + 1) + " of " + name + " must be a constant");
    }

    /** Returns an argument that is a bare word or a constant string. */
    public String word(int index) {
        Optional<String> bare = arguments.get(index).word();
        bare.ifPresent(word -> variant.add(index + "=" + word));
        return bare.orElseGet(() -> constant(index, SqlType.VARCHAR, String.class));
    }

    /** Returns an argument that must be a lambda with so many parameters. */
    public Expr.Lambda lambda(int index, int parameters) {
        return arguments
                .get(index)
                .lambda()
                .filter(lambda -> lambda.parameters().size() == parameters)
                .orElseThrow(() -> error(
                        ErrorCode.INVALID_STATEMENT,
                        "Argument " + (index + 1) + " of " + name + " must be a lambda of " + parameters
                                + (parameters == 1 ? " parameter" : " parameters")));
    }

    /** Computes the call by a template of DuckDB's SQL; {@link Operation#embedded} gives the notation. */
    public Expr sql(SqlType type, String rendering, Expr... operands) {
        return apply(declared(Operation.embedded(function.name(), rendering)), type, operands);
    }

    /**
     * Computes the call in Java. The kernel must not capture anything from this call; pass all that it needs as
     * operands.
     */
    public Expr java(SqlType type, Kernel kernel, Expr... operands) {
        return apply(declared(Operation.java(function.name(), kernel)), type, operands);
    }

    /** Computes the call in Java, but for the rows that the shortcut takes. */
    public Expr java(SqlType type, Kernel kernel, Operation.Shortcut shortcut, Expr... operands) {
        return apply(declared(Operation.java(function.name(), kernel)).withShortcut(shortcut), type, operands);
    }

    /** Gives an operation the SQL that the function declares for Trino. */
    public Operation declared(Operation operation) {
        return function.trino().map(operation::onTrino).orElse(operation);
    }

    public boolean distinct() {
        return clauses.distinct();
    }

    public Optional<Over> over() {
        return clauses.over();
    }

    /** Returns the keys of WITHIN GROUP. The clause is refused unless the definition calls this. */
    public List<SortKey> withinGroup() {
        orderUsed = true;
        variant.add(clauses.withinGroup().stream()
                .map(key -> (key.descending() ? "DESC" : "ASC") + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", ")));
        return clauses.withinGroup();
    }

    /** Returns the clauses. IGNORE NULLS and FROM LAST are refused unless the definition calls this. */
    public Clauses nullTreatment() {
        nullTreatmentUsed = true;
        return clauses;
    }

    /** Applies one of DuckDB's aggregates, with this call's DISTINCT and OVER. */
    public Expr aggregate(SqlType type, String embedded, Expr... operands) {
        return aggregate(
                new Expr.Aggregate(primitive(embedded), List.of(operands), distinct(), List.of(), Exprs.TRUE, type));
    }

    /** Applies an aggregate, over this call's window if it has one. */
    public Expr aggregate(Expr.Aggregate aggregate) {
        Operation operation = aggregate.operation();
        Expr.Aggregate named = aggregate.withOperation(
                operation.onTrino(operation.trino().orElseGet(() -> TrinoTemplates.refusing("Function " + name))));
        return over().map(over -> over.apply(named, false)).orElse(named);
    }

    /** Returns the operation for one of DuckDB's aggregate or window functions. */
    public static Operation primitive(String embedded) {
        return TrinoAggregates.translated(Operation.embedded(embedded.toUpperCase(Locale.ROOT), embedded));
    }
}
