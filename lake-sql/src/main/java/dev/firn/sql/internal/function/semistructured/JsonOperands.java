package dev.firn.sql.internal.function.semistructured;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.value.CastErrors;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Helpers for the arguments of semi-structured functions: checks of their types while binding, and access to their
 * parts in a kernel.
 */
final class JsonOperands {
    private JsonOperands() {}

    /** Returns an argument of any type as a VARIANT. */
    static Expr variant(Invocation c, int index) {
        return c.type(index).isJson() ? c.value(index) : c.cast(c.value(index), SqlType.VARIANT);
    }

    /** Returns an argument that may hold an array. */
    static Expr array(Invocation c, int index) {
        return container(c, index, Set.of(Kind.ARRAY, Kind.LIST), "an ARRAY");
    }

    /** Returns an argument that may hold an object. */
    static Expr object(Invocation c, int index) {
        return container(c, index, Set.of(Kind.OBJECT, Kind.STRUCT, Kind.MAP), "an OBJECT");
    }

    private static Expr container(Invocation c, int index, Set<Kind> kinds, String wanted) {
        Kind kind = c.type(index).kind();
        if (kind != Kind.VARIANT && kind != Kind.NULL && !kinds.contains(kind)) {
            throw c.mismatch().withRemedy("Argument " + (index + 1) + " must be " + wanted + " or a VARIANT.");
        }
        return variant(c, index);
    }

    /** Returns the type of an array made of the first argument's elements. */
    static SqlType arrayType(Invocation c) {
        return c.type(0).kind() == Kind.LIST ? c.type(0) : SqlType.ARRAY;
    }

    /** Returns a value as it would stand in an array of this type. A structured type holds instants in UTC. */
    static Expr element(Invocation c, int index, SqlType array) {
        return array.kind() == Kind.LIST
                ? c.neutral().cast(c.cast(c.value(index), array.fields().get(0).type()), SqlType.VARIANT)
                : variant(c, index);
    }

    /** Tells whether an argument is SQL NULL or JSON null. */
    static boolean isAbsent(Arguments a, int index) {
        return a.nullable(index) == null || a.text(index).equals(JsonContainers.NULL);
    }

    /** Returns a value for an array, where NULL becomes JSON null. */
    static String orNull(Arguments a, int index) {
        return a.nullable(index) == null ? JsonContainers.NULL : a.text(index);
    }

    /** Returns a kernel over the elements of the first argument. It gives NULL for SQL NULL and JSON null. */
    static Kernel ofArray(BiFunction<List<String>, Arguments, @Nullable Object> body) {
        return a -> isAbsent(a, 0) ? null : body.apply(elements(a.text(0)), a);
    }

    /** Returns a kernel over the members of the first argument. It gives NULL for SQL NULL and JSON null. */
    static Kernel ofObject(BiFunction<SortedMap<String, String>, Arguments, @Nullable Object> body) {
        return a -> isAbsent(a, 0) ? null : body.apply(members(a.text(0)), a);
    }

    static List<String> elements(String value) {
        if (!JsonContainers.isArray(value)) {
            throw CastErrors.failed(Json.tree(value), SqlType.ARRAY);
        }
        return JsonContainers.elements(value);
    }

    private static SortedMap<String, String> members(String value) {
        if (!JsonContainers.isObject(value)) {
            throw CastErrors.failed(Json.tree(value), SqlType.OBJECT);
        }
        return JsonContainers.members(value);
    }

    /** Computes a call by a kernel that sees NULL arguments too. */
    static Expr takingNull(Invocation c, SqlType type, Kernel kernel, Expr... operands) {
        return c.apply(c.declared(Operation.java(c.name(), kernel).takingNull()), type, operands);
    }
}
