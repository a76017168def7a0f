package dev.firn.sql.internal.bind.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.internal.bind.expression.NameFrame;
import dev.firn.sql.internal.bind.from.ColumnAliases;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Binds a WITH clause. Each table is bound once, however often it is read. */
final class CommonTables {
    private final BindContext context;
    private final NameFrame frame;
    private final Query.CommonTable table;
    private boolean readsItself;

    private CommonTables(BindContext context, NameFrame frame, Query.CommonTable table) {
        this.context = context;
        this.frame = frame;
        this.table = table;
    }

    /** Returns the frame with these tables in view. */
    static NameFrame define(BindContext context, NameFrame enclosing, List<Query.CommonTable> tables) {
        NameFrame frame = enclosing;
        Set<String> names = new HashSet<>();
        for (Query.CommonTable table : tables) {
            Identifier name = table.name();
            if (!names.add(name.name())) {
                throw context.error(
                        ErrorCode.INVALID_STATEMENT,
                        "WITH defines " + Name.quote(name.name()) + " twice",
                        name.position());
            }
            Plan rows = shared(new CommonTables(context, frame, table).bind());
            frame = frame.withTable(name.name(), () -> Plans.renamed(rows));
        }
        return frame;
    }

    /** Shares a plan between its readers, unless its rows depend on an enclosing query or recursion. */
    private static Plan shared(Plan plan) {
        return Plans.outerColumns(plan).isEmpty() && !readsLastRows(plan) ? new Plan.Shared(plan) : plan;
    }

    private static boolean readsLastRows(Plan plan) {
        return plan instanceof Plan.LastRows
                || (!(plan instanceof Plan.Shared || plan instanceof Plan.Recursion)
                        && plan.inputs().stream().anyMatch(CommonTables::readsLastRows));
    }

    private Plan named(Plan plan) {
        return ColumnAliases.apply(
                context,
                plan,
                table.columns().stream().map(Identifier::name).toList(),
                table.name().position());
    }

    private Plan bind() {
        if (!(table.query() instanceof Query.SetOperation union) || !union.all() || union.byName()) {
            try {
                return named(new QueryBinder(context, frame).bind(table.query()));
            } catch (FirnException e) {
                boolean itself = e.code() == ErrorCode.OBJECT_NOT_FOUND
                        && e.object()
                                .filter(name -> name.endsWith(
                                        "." + Name.quote(table.name().name())))
                                .isPresent();
                throw itself
                        ? e.withRemedy(
                                "To read itself, a table of WITH must be a first query, UNION ALL, and the rest.")
                        : e;
            }
        }
        CallSite site = context.site(union.position());
        Plan first = named(new QueryBinder(context, frame).bind(union.operands().get(0)));
        List<Column> output = roomy(first.output());
        // A step may widen a type, which changes what it reads; a second round settles that.
        for (int round = 0; ; round++) {
            List<Plan> anchors = new ArrayList<>(List.of(first));
            List<Plan> steps = new ArrayList<>();
            bindOthers(union, output, anchors, steps);
            if (steps.isEmpty()) {
                return SetOperations.combine(site, union, anchors);
            }

            List<Column> needed = roomy(SetOperations.commonColumns(site, Lists.concat(anchors, steps)));
            if (round == 1 || fields(needed).equals(fields(output))) {
                return new Plan.Recursion(union(site, anchors, output), union(site, steps, output), output);
            }
            output = needed;
        }
    }

    private void bindOthers(Query.SetOperation union, List<Column> output, List<Plan> anchors, List<Plan> steps) {
        NameFrame withItself = frame.withTable(table.name().name(), () -> {
            readsItself = true;
            return Plans.renamed(new Plan.LastRows(output));
        });
        for (Query operand : union.operands().subList(1, union.operands().size())) {
            readsItself = false;
            Plan plan = new QueryBinder(context, withItself).bind(operand);
            (readsItself ? steps : anchors).add(plan);
        }
    }

    private static List<?> fields(List<Column> columns) {
        return columns.stream().map(Column::field).toList();
    }

    private static Plan union(CallSite site, List<Plan> operands, List<Column> model) {
        return Plans.unionAll(
                operands.stream()
                        .map(plan -> SetOperations.convert(site, plan, model))
                        .toList(),
                model.stream().map(Column::copy).toList());
    }

    /** Gives each column the widest type of its kind, because values may grow with each round of a recursion. */
    private static List<Column> roomy(List<Column> columns) {
        return columns.stream()
                .map(column -> Column.of(
                        column.name(),
                        switch (column.type().kind()) {
                            case INTEGER -> SqlType.BIGINT;
                            case DECIMAL ->
                                SqlType.decimal(
                                        SqlType.MAX_PRECISION, column.type().scale());
                            case VARCHAR -> SqlType.VARCHAR;
                            default -> column.type();
                        }))
                .toList();
    }
}
