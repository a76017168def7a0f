package dev.firn.sql.spi.function;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.json.JsonOrder;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * Builds typed expressions for one position in a statement, and in one session's environment. Their errors point at
 * that position.
 */
public class CallSite {
    private static final Operation JSON_ORDER =
            Operation.java("ORDER", a -> JsonOrder.key(a.text(0))).onTrino(TrinoJson.order("#1"));

    private final Builtins builtins;
    private final Environment environment;
    private final Position position;

    /**
     * The built-in functions and conversions, as a call site reaches them. They are themselves written with call
     * sites, so a call site knows them only by this interface.
     */
    public interface Builtins {
        /** Returns the function or operator with this name, which must exist. */
        SqlFunction function(String name);

        /** Converts a value as CAST does. */
        Expr cast(CallSite site, Expr value, SqlType type);

        /** Converts a value implicitly. */
        Expr coerce(CallSite site, Expr value, SqlType type);

        /** Converts a value implicitly to an integer, a decimal or a FLOAT, if its type allows that. */
        Optional<Expr> number(CallSite site, Expr value);

        /** Returns the one type that holds all these values. */
        SqlType commonType(CallSite site, List<Expr> values);

        /** Converts values so that they can be compared with each other. */
        List<Expr> forComparison(CallSite site, List<Expr> values);

        /** Returns a semi-structured value in a form whose text is equal for equal values. */
        Expr jsonIdentity(CallSite site, Expr value);
    }

    /** Other modules get one from {@code Binder.site} or {@code Functions.site}. */
    public CallSite(Builtins builtins, Environment environment, Position position) {
        this.builtins = builtins;
        this.environment = environment;
        this.position = position;
    }

    final Builtins builtins() {
        return builtins;
    }

    /** Returns a call site in UTC and without a position, for conversions that must not depend on the session. */
    public final CallSite neutral() {
        return new CallSite(builtins, Environment.NEUTRAL, Position.NONE);
    }

    public final Environment environment() {
        return environment;
    }

    public final Position position() {
        return position;
    }

    /** Returns the session's time zone, as the argument that a kernel takes; UTC is always {@code Z}. */
    public final Expr zone() {
        return Exprs.of(environment.zone().normalized().getId());
    }

    public final boolean isUtc() {
        return environment.zone().normalized().equals(ZoneOffset.UTC);
    }

    public final FirnException error(ErrorCode code, String problem) {
        return code.error(problem).at(position);
    }

    /** Calls a built-in function or operator. */
    public final Expr call(String name, Expr... arguments) {
        return call(name, List.of(arguments));
    }

    public final Expr call(String name, List<Expr> arguments) {
        List<Invocation.Argument> bound = arguments.stream()
                .<Invocation.Argument>map(value -> () -> value)
                .toList();
        return new Invocation(builtins.function(name), name, this, bound, Invocation.Clauses.NONE).bind();
    }

    public final Expr apply(Operation operation, SqlType type, Expr... arguments) {
        return apply(operation, type, List.of(arguments));
    }

    /** Applies an operation; a kernel over constants is computed at once. */
    public final Expr apply(Operation operation, SqlType type, List<Expr> arguments) {
        Expr.Call call = new Expr.Call(operation, arguments, type, position);
        if (operation.kernel().isEmpty()
                || operation.determinism() != Operation.Determinism.IMMUTABLE
                || !arguments.stream().allMatch(Expr.Constant.class::isInstance)) {
            return call;
        }
        try {
            return new Expr.Constant(new Arguments(call).invoke(), type);
        } catch (FirnException e) {
            return call; // It is an error only if a row reaches it.
        }
    }

    /** Converts as CAST does. */
    public final Expr cast(Expr value, SqlType type) {
        return builtins.cast(this, value, type);
    }

    /** Converts implicitly, where Snowflake does. A value that needs no conversion keeps its narrower type. */
    public final Expr coerce(Expr value, SqlType type) {
        return builtins.coerce(this, value, type);
    }

    /** Converts values to the one type that holds them all, as for the results of a CASE. */
    public final List<Expr> unify(List<Expr> values) {
        SqlType type = builtins.commonType(this, values);
        return values.stream().map(value -> cast(value, type)).toList();
    }

    /** Returns a value in the form in which plain equality is SQL's equality: a TIMESTAMP_TZ loses its offset. */
    public final Expr comparable(Expr value) {
        return value.type().kind() == SqlType.Kind.TIMESTAMP_TZ ? cast(value, SqlType.TIMESTAMP_LTZ) : value;
    }

    /**
     * As {@link #comparable}, for a GROUP BY or PARTITION BY key. In JSON, a double and an equal exact number become
     * one key.
     */
    public final Expr groupable(Expr value) {
        return value.type().isJson() && !value.type().isStructured()
                ? builtins.jsonIdentity(this, value)
                : comparable(value);
    }

    /** Returns a value that the warehouse orders as SQL orders this one. */
    public final Expr sortable(Expr value) {
        return value.type().isJson() ? apply(JSON_ORDER, SqlType.VARCHAR, value) : comparable(value);
    }

    /** Compares two values of any comparable types. */
    public final Expr compare(Expr.Operator operator, Expr left, Expr right) {
        List<Expr> both = builtins.forComparison(this, List.of(left, right));
        return isEquality(operator)
                ? new Expr.Comparison(operator, both.get(0), both.get(1))
                : new Expr.Comparison(operator, sortable(both.get(0)), sortable(both.get(1)));
    }

    public static boolean isEquality(Expr.Operator operator) {
        return operator.flipped() == operator;
    }
}
