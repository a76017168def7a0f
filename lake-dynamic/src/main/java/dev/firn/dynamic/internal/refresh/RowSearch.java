package dev.firn.dynamic.internal.refresh;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.TieBreaking;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds stored rows by their values, in a table that has no key. */
final class RowSearch {
    /** How many columns are tried for one that tells the rows apart. */
    private static final int MOST_TRIED = 12;

    /** DuckDB's time to plan a join or a grouping grows with the square of its keys, so more than these become one. */
    private static final int MOST_KEYS = 32;

    private static final Operation DIFFERENT_VALUES =
            Operation.embedded("DIFFERENT VALUES", "approx_count_distinct").onTrino("approx_distinct{#1}");

    private RowSearch() {}

    /** Finds, with their addresses, exactly as many copies of each row as are given; nothing if some are not there. */
    static Optional<Materialized> locate(Plan rows, StoredRows stored, Workspace workspace) {
        Plan given = Plans.renamed(rows);
        List<Integer> tried = stored.isSmall()
                ? List.of()
                : ordinals(
                        given,
                        column -> column.type().isExact() || column.type().kind() == SqlType.Kind.VARCHAR);
        List<Expr> measures = Lists.prepend(
                Functions.call("COUNT"),
                StoredRows.pick(given, tried).stream()
                        .<Expr>map(column ->
                                new Expr.Aggregate(DIFFERENT_VALUES, List.of(column.reference()), SqlType.BIGINT))
                        .toList());
        long[] counts = stored.measure(given, measures);
        Plan candidates = stored.addressed();
        if (!tried.isEmpty()) {
            candidates = narrowed(candidates, given, selective(tried, counts), workspace);
        }
        int width = given.output().size();
        boolean packed = width > MOST_KEYS && workspace.steps().isEmpty();
        Plan keys = packed ? new Plan.Project(given, List.of(pack(given.output()))) : given;
        Plan wanted =
                new Plan.Aggregate(keys, keys.output(), List.of(Assignment.of("COPIES", Functions.call("COUNT"))));
        List<Column> compared = candidates.output().subList(0, width);
        Plan addresses = candidates;
        if (packed) {
            Assignment row = pack(compared);
            addresses = Plans.extend(candidates, List.of(row));
            compared = List.of(row.column());
        }
        Materialized found = workspace.materialize(Plans.select(
                copies(addresses, compared, wanted), candidates.output().subList(width, width + 2)));
        return found.rowCount() == counts[0] ? Optional.of(found) : Optional.empty();
    }

    private static List<Integer> ordinals(Plan rows, Predicate<Column> test) {
        List<Column> columns = rows.output();
        return IntStream.range(0, columns.size())
                .filter(i -> test.test(columns.get(i)))
                .limit(MOST_TRIED)
                .boxed()
                .toList();
    }

    /**
     * Chooses the first column that has nearly as many values among the rows as any: ids come first, and are cheap to read.
     * If its values repeat, or are too few to tell, the next best joins it.
     *
     * @param counts the number of rows, and then of values in each tried column
     */
    private static List<Integer> selective(List<Integer> tried, long[] counts) {
        long most = Arrays.stream(counts).skip(1).max().orElseThrow();
        long enough = (most + 7) / 8;
        List<Integer> places = IntStream.range(0, tried.size())
                .boxed()
                .sorted(Comparator.comparingLong(i -> -Math.min(counts[i + 1], enough)))
                .toList();
        return places.stream()
                .limit(counts[places.get(0) + 1] < 100 ? 2 : 1)
                .map(tried::get)
                .toList();
    }

    /** Keeps the stored rows that agree with some given row in a few columns, and lie within their dates and times. */
    private static Plan narrowed(Plan stored, Plan given, List<Integer> ordinals, Workspace workspace) {
        List<Integer> times = ordinals(
                given,
                column -> column.type().kind() == SqlType.Kind.DATE
                        || column.type().isTimestamp());
        Expr period = ChangedKeys.range(Plans.selectAt(given, times), StoredRows.pick(stored, times), workspace);
        return ChangedKeys.of(Plans.selectAt(given, ordinals), workspace)
                .restrict(Plans.filter(stored, period), StoredRows.pick(stored, ordinals));
    }

    private static Assignment pack(List<Column> columns) {
        return Assignment.of(
                "ROW",
                DuckDbTemplates.sql(
                        SqlType.VARCHAR, "row(#*)", Exprs.references(columns).toArray(Expr[]::new)));
    }

    /**
     * Keeps some copies of rows.
     *
     * @param wanted different rows, each with the values of the compared columns and then its number of copies
     */
    static Plan copies(Plan rows, List<Column> compared, Plan wanted) {
        Plan numbered = TieBreaking.numbered(wanted, List.of());
        List<Column> columns = numbered.output();
        Plan matches = new Plan.Join(Plan.JoinKind.INNER, rows, numbered, ChangedKeys.same(compared, columns));
        Plan counted = TieBreaking.numbered(matches, List.of(columns.get(compared.size() + 1)));
        List<Column> all = counted.output();
        Expr needed = new Expr.Comparison(
                Expr.Operator.LESS_OR_EQUAL,
                all.get(all.size() - 1).reference(),
                columns.get(compared.size()).reference());
        return Plans.select(Plans.filter(counted, needed), rows.output());
    }
}
