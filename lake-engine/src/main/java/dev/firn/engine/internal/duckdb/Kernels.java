package dev.firn.engine.internal.duckdb;

import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/**
 * Lets DuckDB call kernels, which are the Java implementations of SQL functions. A function that is registered in
 * DuckDB cannot be removed, so there is one for each list of types, and its first argument is the number of the call
 * that is meant. Constant arguments stay in Java, with that call.
 */
final class Kernels {
    private static final Pattern FAILURE = Pattern.compile("Kernel call (\\d+) failed");

    private final Map<Signature, String> functions = new HashMap<>();
    private final Map<Long, KernelCall> live = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();

    /** The last type is the result's. */
    private record Signature(List<String> types, boolean isVolatile) {}

    Calls callsFrom(DuckDbWarehouse warehouse, Cancellation cancellation) {
        return new Calls(warehouse, cancellation);
    }

    private synchronized String function(DuckDbWarehouse warehouse, List<SqlType> types, boolean isVolatile) {
        Signature signature = new Signature(
                types.stream().map(type -> DuckDbEncoding.of(type).wireType()).toList(), isVolatile);
        String name = functions.get(signature);
        if (name == null) {
            name = "firn_" + functions.size();
            register(warehouse, name, types, isVolatile);
            functions.put(signature, name);
        }
        return name;
    }

    private void register(DuckDbWarehouse warehouse, String name, List<SqlType> types, boolean isVolatile) {
        List<DuckDBLogicalType> logical = new ArrayList<>();
        try (Connection connection = warehouse.connect();
                DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            for (SqlType type : types) {
                DuckDbEncoding.Wire wire = DuckDbEncoding.of(type).wire();
                logical.add(
                        wire != DuckDbEncoding.Wire.DECIMAL
                                ? DuckDBLogicalType.of(DuckDBColumnType.valueOf(wire.name()))
                                : DuckDBLogicalType.decimal(
                                        type.isExact() ? type.precision() : SqlType.MAX_PRECISION, type.scale()));
            }
            builder.withName(name).withParameter(DuckDBColumnType.BIGINT);
            for (DuckDBLogicalType parameter : logical.subList(0, logical.size() - 1)) {
                builder.withParameter(parameter);
            }
            builder.withReturnType(logical.get(logical.size() - 1)).withVectorizedFunction(this::apply);
            (isVolatile ? builder.withVolatile() : builder).register(connection);
        } catch (SQLException e) {
            throw DuckDbErrors.of(e);
        } finally {
            logical.forEach(DuckDBLogicalType::close);
        }
    }

    private void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        if (input.rowCount() > 0) {
            long number = input.vector(0).getLong(0);
            KernelCall call = live.get(number);
            if (call == null || !call.apply(input, output)) {
                throw new IllegalStateException("Kernel call " + number + " failed");
            }
        }
    }

    /** The kernel calls of one workspace. */
    final class Calls implements AutoCloseable {
        private final DuckDbWarehouse warehouse;
        private final Cancellation cancellation;
        private final Map<List<Object>, Long> numbered = new HashMap<>();

        private Calls(DuckDbWarehouse warehouse, Cancellation cancellation) {
            this.warehouse = warehouse;
            this.cancellation = cancellation;
        }

        /** Returns the SQL for a call, given that of its arguments that are not constants. */
        String render(Expr.Call call, List<String> varying) {
            List<Object> identity = new ArrayList<>(List.of(call.operation(), call.type(), call.position()));
            List<SqlType> types = new ArrayList<>();
            for (Expr argument : call.arguments()) {
                identity.add(argument instanceof Expr.Constant ? argument : argument.type());
                if (!(argument instanceof Expr.Constant)) {
                    types.add(argument.type());
                }
            }
            long number = numbered.computeIfAbsent(identity, unused -> numbers.incrementAndGet());
            live.computeIfAbsent(number, unused -> new KernelCall(call, cancellation));
            StringBuilder arguments = new StringBuilder().append(number);
            for (int i = 0; i < varying.size(); i++) {
                arguments.append(", ").append(DuckDbEncoding.of(types.get(i)).encode(varying.get(i)));
            }
            types.add(call.type());
            String name = function(warehouse, types, call.operation().determinism() == Operation.Determinism.VOLATILE);
            return DuckDbEncoding.of(call.type()).decode(name + "(" + arguments + ")");
        }

        /** Returns what a kernel threw, if that is why DuckDB failed. */
        Optional<FirnException> failure(SQLException failure) {
            Matcher number = FAILURE.matcher(String.valueOf(failure.getMessage()));
            return number.find()
                    ? Optional.ofNullable(live.get(Long.parseLong(number.group(1))))
                            .flatMap(KernelCall::failure)
                    : Optional.empty();
        }

        @Override
        public void close() {
            numbered.values().forEach(live::remove);
        }
    }
}
