package dev.firn.statement.internal.function;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.ScalarFunction;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.value.Numbers;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that the application gave the lakehouse when it opened it. */
public record JavaFunctions(List<ScalarFunction> functions) implements Feature {
    @Override
    public void install(Registry registry) {
        Set<String> names = new HashSet<>(Functions.names());
        for (ScalarFunction function : functions) {
            String name = Name.parse(function.name()).last();
            if (!names.add(name)) {
                throw ErrorCode.OBJECT_EXISTS
                        .error("Function " + Name.quote(name) + " already exists")
                        .on(name);
            }
            String parameters =
                    function.parameters().stream().map(Routine::family).collect(Collectors.joining(", "));
            Operation operation = Operation.java(name, arguments -> compute(name, function, arguments))
                    .withVariant(List.of("version " + function.version()))
                    .with(function.deterministic() ? Operation.Determinism.IMMUTABLE : Operation.Determinism.VOLATILE);
            SqlFunction declared = new SqlFunction(
                    List.of(name), SqlFunction.Kind.SCALAR, parameters, "", call -> bind(function, operation, call));
            registry.function(name, context -> declared);
        }
    }

    /** The result takes the checks of any other cast, and JSON text those of PARSE_JSON. */
    private static Expr bind(ScalarFunction function, Operation operation, Invocation call) {
        List<Expr> arguments = IntStream.range(0, call.count())
                .mapToObj(i -> call.as(i, function.parameters().get(i).widened()))
                .toList();
        SqlType type = function.returns().widened();
        SqlType returned = switch (type.kind()) {
            case INTEGER -> SqlType.BIGINT;
            case BINARY -> SqlType.BINARY;
            case VARCHAR -> SqlType.VARCHAR;
            default -> type.isJson() ? SqlType.VARCHAR : type;
        };
        Expr result = call.apply(operation, returned, arguments);
        return call.cast(type.isJson() ? call.call("PARSE_JSON", result) : result, type);
    }

    private static @Nullable Object compute(String name, ScalarFunction function, Arguments arguments) {
        Object result;
        try {
            result = function.body()
                    .apply(IntStream.range(0, arguments.count())
                            .mapToObj(arguments::value)
                            .toList());
        } catch (Exception | AssertionError | LinkageError e) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Function " + name + " threw " + e)
                    .on(name)
                    .causedBy(e);
        }
        SqlType type = arguments.resultType();
        Class<?> expected = type.valueClass();
        if (result != null && !expected.isInstance(result)) {
            throw ErrorCode.TYPE_MISMATCH
                    .error("Function " + name + " returned a "
                            + result.getClass().getSimpleName() + ", but " + function.returns() + " needs a "
                            + expected.getSimpleName())
                    .on(name);
        }
        return result instanceof BigDecimal number ? Numbers.fit(number, type) : result;
    }
}
