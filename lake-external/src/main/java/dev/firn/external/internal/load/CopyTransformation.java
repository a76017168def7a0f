package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.external.internal.read.ErrorCapture;
import dev.firn.external.internal.read.FileReader;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.stage.StageQuery;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The query of {@code COPY INTO t FROM (SELECT ...)}: one scan of a stage, under operators that work row by row. */
final class CopyTransformation {
    private final Plan query;
    private final Plan.Scan scan;
    private final StageQuery stage;
    private final Position position;

    /** Binds the query. The COPY's FILE_FORMAT applies to the stage in the query, unless the query gives a format too. */
    CopyTransformation(Query written, Optional<Option> format, StatementContext context) {
        this.position = written.position();
        if (!(written instanceof Query.Select select) || select.from().isEmpty()) {
            throw refusal();
        }
        List<TableReference> from = new ArrayList<>(select.from());
        format.ifPresent(option -> from.set(0, with(option, from.get(0))));
        this.query = context.binder()
                .query(new Query.Select(
                        select.distinct(),
                        select.items(),
                        from,
                        select.where(),
                        select.groupBy(),
                        select.having(),
                        select.qualify(),
                        position));
        Plan leaf = query;
        while (isRowByRow(leaf)) {
            leaf = leaf.inputs().get(0);
        }
        if (!(leaf instanceof Plan.Scan found) || !(found.relation() instanceof StageQuery staged)) {
            throw refusal();
        }
        this.scan = found;
        this.stage = staged;
    }

    private static TableReference with(Option format, TableReference table) {
        if (table instanceof TableReference.Staged staged
                && staged.options().stream().noneMatch(option -> option.name().equals(format.name()))) {
            return new TableReference.Staged(staged.location(), Lists.append(staged.options(), format));
        } else if (table instanceof TableReference.Aliased aliased) {
            return new TableReference.Aliased(with(format, aliased.table()), aliased.alias(), aliased.columns());
        } else if (table instanceof TableReference.Join join) {
            return new TableReference.Join(
                    join.kind(),
                    with(format, join.left()),
                    join.right(),
                    join.natural(),
                    join.on(),
                    join.using(),
                    join.match(),
                    join.position());
        }
        return table;
    }

    /** Allows only the window by which FLATTEN numbers its input. Any other window would depend on which files load together. */
    private static boolean isRowByRow(Plan plan) {
        return plan instanceof Plan.Project
                || plan instanceof Plan.Filter
                || plan instanceof Plan.Unnest
                || (plan instanceof Plan.Window window
                        && window.functions().stream()
                                .allMatch(function -> function.column().name().equals("SEQ")));
    }

    private FirnException refusal() {
        return ErrorCode.INVALID_STATEMENT
                .error("The query of a COPY must be a simple SELECT from one stage, which may filter and flatten")
                .at(position)
                .withRemedy("For a join, GROUP BY, DISTINCT, a window, ORDER BY or LIMIT, use INSERT ... SELECT.");
    }

    StageQuery stage() {
        return stage;
    }

    ColumnMapping mapping(List<Integer> ordinals, List<TableColumn> columns, ColumnConversions conversions) {
        if (query.output().size() != columns.size()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The query gives " + query.output().size() + " columns, but " + columns.size()
                            + " are to be loaded")
                    .at(position);
        }
        List<Expr> values = IntStream.range(0, columns.size())
                .mapToObj(i -> conversions.convert(query.output().get(i).reference(), columns.get(i)))
                .toList();
        Plan input = query;
        while (input instanceof Plan.Project project
                && (input == query || Plans.determinism(project) != Operation.Determinism.VOLATILE)) {
            Map<Column, Expr> meanings =
                    project.assignments().stream().collect(Collectors.toMap(Assignment::column, Assignment::value));
            values = values.stream()
                    .map(value -> Exprs.substitute(value, meanings))
                    .toList();
            input = project.input();
        }
        List<Column> files = ColumnMapping.fileColumns();
        RecordColumns records = stage.records(scan.ordinals());
        Map<Column, Expr> fields = new HashMap<>();
        for (int i = 0; i < scan.output().size(); i++) {
            fields.put(scan.output().get(i), stage.formula(scan.ordinals().get(i), files, records));
        }
        return input == scan
                ? new ColumnFormulas(
                        ordinals,
                        columns,
                        RecordLayout.FREE,
                        files,
                        records,
                        values.stream()
                                .map(value -> Exprs.substitute(value, fields))
                                .toList())
                : new Reshaping(ordinals, columns, input, values, files, records, fields);
    }

    /**
     * A mapping that filters or flattens.
     *
     * @param input the operators between the scan and the values
     * @param fields the formula of each column of the scan
     */
    private record Reshaping(
            List<Integer> ordinals,
            List<TableColumn> columns,
            Plan input,
            List<Expr> values,
            List<Column> files,
            RecordColumns records,
            Map<Column, Expr> fields)
            implements ColumnMapping {
        @Override
        public RecordLayout layout() {
            return RecordLayout.FREE;
        }

        @Override
        public List<Integer> repeatable() {
            return IntStream.range(0, ordinals.size())
                    .filter(i -> ColumnMapping.isRepeatable(Exprs.substitute(values.get(i), fields), files))
                    .mapToObj(ordinals::get)
                    .toList();
        }

        @Override
        public boolean keepsCount() {
            return false;
        }

        @Override
        public Plan rows(FileReader reader) {
            throw new IllegalStateException("The rows of each file must be counted");
        }

        @Override
        public Plan traced(FileReader reader) {
            Set<Column> used = new HashSet<>();
            values.forEach(value -> used.addAll(Exprs.columns(value)));
            Plans.walk(
                    input,
                    plan -> plan.exprs().stream()
                            .filter(expr -> !(plan instanceof Plan.Project && expr instanceof Expr.Reference))
                            .forEach(expr -> used.addAll(Exprs.columns(expr))));
            Plans.walk(input, plan -> {
                if (plan instanceof Plan.Project project) {
                    project.assignments().stream()
                            .filter(each -> !each.value().equals(each.column().reference()))
                            .forEach(each -> used.addAll(Exprs.columns(each.value())));
                }
            });
            List<Column> origin =
                    List.of(records.file().copy(), records.rowNumber().copy());
            List<Assignment> read = new ArrayList<>();
            fields.forEach((column, formula) -> {
                if (used.contains(column)) {
                    read.add(new Assignment(column, formula));
                }
            });
            read.add(new Assignment(origin.get(0), records.file().reference()));
            read.add(new Assignment(origin.get(1), records.rowNumber().reference()));
            ErrorCapture watch = new ErrorCapture(
                    reader.tallies(), origin.get(0).reference(), origin.get(1).reference());
            List<Assignment> result = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                TableColumn column = columns.get(i);
                result.add(Assignment.of(
                        column.name(),
                        watch.over(ColumnConversions.checked(values.get(i), column), column.name(), i + 1, 0)));
            }
            origin.forEach(column -> result.add(Assignment.keep(column)));
            return new Plan.Project(over(input, reader.read(files, records, read), origin, watch), result);
        }

        /** Replaces the plan's scan with some rows, and passes their file and record number through each operator above it. */
        private static Plan over(Plan plan, Plan rows, List<Column> origin, ErrorCapture watch) {
            if (plan instanceof Plan.Scan) {
                return rows;
            }
            Plan below = over(plan.inputs().get(0), rows, origin, watch);
            if (!(plan instanceof Plan.Project project)) {
                return plan.with(
                        unused -> below, expr -> plan instanceof Plan.Window ? expr : watch.over(expr, "", 0, 0));
            }
            List<Assignment> kept = new ArrayList<>();
            for (Assignment each : project.assignments()) {
                if (!(each.value() instanceof Expr.Reference reference)
                        || below.output().contains(reference.column())) {
                    kept.add(new Assignment(each.column(), watch.over(each.value(), "", 0, 0)));
                }
            }
            origin.forEach(column -> kept.add(Assignment.keep(column)));
            return new Plan.Project(below, kept);
        }
    }
}
