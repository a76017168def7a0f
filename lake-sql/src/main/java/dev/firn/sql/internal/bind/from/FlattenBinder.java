package dev.firn.sql.internal.bind.from;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.function.aggregate.WindowFunctions;
import dev.firn.sql.internal.function.semistructured.Flatten;
import dev.firn.sql.internal.function.semistructured.PathFunctions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.BoundFrom;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.TableReference;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Binds the table functions that turn each row to their left into several rows: FLATTEN, SPLIT_TO_TABLE and
 * STRTOK_SPLIT_TO_TABLE.
 */
final class FlattenBinder {
    private static final Set<Name> NAMES =
            Set.of(Name.of("FLATTEN"), Name.of("SPLIT_TO_TABLE"), Name.of("STRTOK_SPLIT_TO_TABLE"));

    private final BindContext context;
    private final NameFrame frame;

    FlattenBinder(BindContext context, NameFrame frame) {
        this.context = context;
        this.frame = frame;
    }

    /** Returns the left rows expanded by the table, if that is one of these functions. */
    Optional<BoundFrom> onto(BoundFrom left, TableReference table) {
        Assignment seq = rowNumber();
        return expand(new Plan.Window(left.plan(), List.of(seq)), seq.column(), left.scope(), table);
    }

    /** As {@link #onto}, for a LEFT JOIN whose condition is bound over both sides. */
    Optional<BoundFrom> leftJoin(BoundFrom left, TableReference table, Function<Scope, Expr> on) {
        Assignment number = rowNumber();
        Assignment seq = Assignment.of("SEQ", number.column().reference());
        Plan numbered = new Plan.Window(left.plan(), List.of(number));
        return expand(Plans.oneRow(seq), seq.column(), left.scope(), table)
                .map(right -> new BoundFrom(
                        new Plan.Join(Plan.JoinKind.LEFT, numbered, right.plan(), on.apply(right.scope()), true),
                        right.scope()));
    }

    /** Returns the SEQ column. It costs nothing unless it is read, because the optimizer drops an unused window. */
    private static Assignment rowNumber() {
        Expr.Aggregate function = WindowFunctions.primitive(SqlType.integer(18), "row_number");
        return Assignment.of("SEQ", new Expr.Window(function, List.of(), List.of()));
    }

    private Optional<BoundFrom> expand(Plan numbered, Column seq, Scope left, TableReference table) {
        TableReference bare = table instanceof TableReference.Aliased aliased ? aliased.table() : table;
        if (!(bare instanceof TableReference.Function function)
                || !NAMES.contains(function.name().name())) {
            return Optional.empty();
        }
        Name name = function.name().name();
        CallSite site = context.site(function.name().position());
        ExpressionBinder expressions = context.in(frame.enter(left));
        TableArguments arguments = TableBinder.arguments(context, function);

        Flatten.Expanded expanded = name.last().equals("FLATTEN")
                ? flatten(site, numbered, arguments, expressions)
                : split(site, numbered, name, arguments, expressions);

        List<Column> columns = Lists.prepend(seq, expanded.columns());
        Scope scope = Scope.of(Optional.of(name), columns, columns.size());
        if (table instanceof TableReference.Aliased aliased) {
            scope = TableBinder.alias(context, scope, aliased);
        }
        return Optional.of(new BoundFrom(expanded.plan(), left.and(scope)));
    }

    private Flatten.Expanded flatten(
            CallSite site, Plan input, TableArguments arguments, ExpressionBinder expressions) {
        arguments.declare("INPUT", "PATH", "OUTER", "RECURSIVE", "MODE");
        Node written = arguments.required("INPUT");
        Expr value = expressions.scalar(written);
        if (!value.type().isJson() && !value.type().equals(SqlType.NULL)) {
            throw context.error(ErrorCode.TYPE_MISMATCH, "FLATTEN cannot take " + value.type(), written.position())
                    .withRemedy("It takes a VARIANT, OBJECT or ARRAY; PARSE_JSON or SPLIT makes one of text.");
        }
        String mode = arguments.text("MODE").orElse("BOTH").toUpperCase(Locale.ROOT);
        if (!Set.of("BOTH", "OBJECT", "ARRAY").contains(mode)) {
            throw site.error(ErrorCode.INVALID_ARGUMENT, "FLATTEN's MODE must be 'BOTH', 'OBJECT' or 'ARRAY'");
        }
        String path = arguments.text("PATH").orElse("");
        Flatten flatten = new Flatten(path, flag(arguments, "OUTER"), flag(arguments, "RECURSIVE"), mode);
        return flatten.expand(site, input, PathFunctions.path(site, value, Exprs.of(path)));
    }

    private static boolean flag(TableArguments arguments, String name) {
        return arguments.value(name, SqlType.BOOLEAN, Boolean.class).orElse(false);
    }

    private static Flatten.Expanded split(
            CallSite site, Plan input, Name name, TableArguments arguments, ExpressionBinder expressions) {
        arguments.declare("STRING", "DELIMITER");
        boolean tokens = name.last().startsWith("STRTOK");
        Expr text = expressions.scalar(arguments.required("STRING"));
        Expr delimiter = tokens && arguments.syntax("DELIMITER").isEmpty()
                ? Exprs.of(" ")
                : expressions.scalar(arguments.required("DELIMITER"));
        Expr parts = site.call(tokens ? "STRTOK_TO_ARRAY" : "SPLIT", text, delimiter);
        Flatten.Expanded flat = new Flatten("", false, false, "ARRAY").expand(site, input, parts);
        List<Assignment> columns = List.of(
                Assignment.of("INDEX", site.call("+", flat.column("INDEX"), Exprs.of(1))),
                Assignment.of("VALUE", site.cast(flat.column("VALUE"), SqlType.VARCHAR)));
        return new Flatten.Expanded(
                Plans.extend(flat.plan(), columns),
                columns.stream().map(Assignment::column).toList());
    }
}
