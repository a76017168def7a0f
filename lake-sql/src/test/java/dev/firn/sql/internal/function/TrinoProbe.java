package dev.firn.sql.internal.function;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds out whether a function has a translation, by binding it to every short list of some arguments. */
final class TrinoProbe {
    private static final CallSite SITE = Functions.site(Environment.NEUTRAL, Position.NONE);
    private static final int VARIED = 3;
    private static final Expr NUMBER = column(SqlType.BIGINT);
    private static final List<Invocation.Argument> ARGUMENTS = Stream.concat(
                    Stream.of(
                                    NUMBER,
                                    column(SqlType.VARCHAR),
                                    column(SqlType.DATE),
                                    column(SqlType.VARIANT),
                                    column(SqlType.map(SqlType.VARCHAR, SqlType.BIGINT)),
                                    Exprs.of(1),
                                    Exprs.of("day"),
                                    Exprs.of("monday"),
                                    Exprs.of("UTC"))
                            .<Invocation.Argument>map(value -> () -> value),
                    Stream.of(new Lambda(1), new Lambda(2)))
            .toList();

    private record Lambda(int parameters) implements Invocation.Argument {
        @Override
        public Expr value() {
            throw ErrorCode.INVALID_STATEMENT.error("A lambda is no value");
        }

        @Override
        public Optional<Expr.Lambda> lambda() {
            List<Column> columns = Stream.generate(() -> Column.of("X", SqlType.VARIANT))
                    .limit(parameters)
                    .toList();
            return Optional.of(new Expr.Lambda(columns, columns.get(0).reference()));
        }
    }

    private TrinoProbe() {}

    private static Expr column(SqlType type) {
        return Column.of("C", type).reference();
    }

    /** Returns the translations of the operations in some call that Trino would run. */
    static Optional<String> translation(SqlFunction function) {
        int fewest =
                IntStream.range(0, 10).filter(function::accepts).findFirst().orElseThrow();
        return IntStream.rangeClosed(fewest, fewest + 1)
                .filter(function::accepts)
                .mapToObj(TrinoProbe::lists)
                .flatMap(List::stream)
                // A scalar function of constants would be folded.
                .filter(list -> function.kind() != SqlFunction.Kind.SCALAR
                        || fewest == 0
                        || list.stream().anyMatch(each -> ARGUMENTS.indexOf(each) < 5))
                .flatMap(list -> clauses(function).flatMap(clauses -> translation(function, list, clauses).stream()))
                .findFirst();
    }

    private static List<List<Invocation.Argument>> lists(int length) {
        if (length == 0) {
            return List.of(List.of());
        }
        List<Invocation.Argument> last = length > VARIED ? ARGUMENTS.subList(0, 1) : ARGUMENTS;
        return lists(length - 1).stream()
                .flatMap(list -> last.stream()
                        .map(each ->
                                Stream.concat(list.stream(), Stream.of(each)).toList()))
                .toList();
    }

    private static Stream<Invocation.Clauses> clauses(SqlFunction function) {
        List<SortKey> order = List.of(SortKey.ascending(NUMBER));
        Invocation.Over over = new Invocation.Over(List.of(), order, Optional.empty());
        return switch (function.kind()) {
            case SCALAR -> Stream.of(Invocation.Clauses.NONE);
            case AGGREGATE ->
                Stream.of(
                        Invocation.Clauses.NONE, new Invocation.Clauses(false, order, false, false, Optional.empty()));
            case WINDOW -> Stream.of(new Invocation.Clauses(false, List.of(), false, false, Optional.of(over)));
        };
    }

    private static Optional<String> translation(
            SqlFunction function, List<Invocation.Argument> arguments, Invocation.Clauses clauses) {
        try {
            return Optional.of(translation(new Invocation(function, function.name(), SITE, arguments, clauses).bind()));
        } catch (FirnException e) {
            return Optional.empty();
        }
    }

    private static String translation(Expr expr) {
        if (expr instanceof Expr.Window window) {
            return translation(window.function());
        } else if (expr instanceof Expr.Aggregate function) {
            return translation(
                    new Expr.Call(function.operation(), function.arguments(), function.type(), Position.NONE));
        }
        String own = expr instanceof Expr.Call call
                ? call.operation()
                        .trino()
                        .orElse(TrinoTemplates.refusing(call.operation().name()))
                        .sql(call)
                : "#*";
        List<Expr> operands = expr.operands();
        return IntStream.range(0, operands.size())
                .filter(i -> own.contains("#*") || own.contains("#" + (i + 1)))
                .mapToObj(i -> translation(operands.get(i)))
                .collect(Collectors.joining(" ", own + " ", ""));
    }
}
