package dev.firn.dynamic.internal.rows;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.normal.TieBreaking;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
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

/**
 * Finds stored rows by their values, in a table that has no key. In a large or wide one, a few columns serve as a key if no
 * more stored rows have their values than are wanted. The other columns are then not read.
 */
final class RowSearch {
    /** How many columns are tried for some that tell the rows apart, and how many are taken. */
    private static final int MOST_TRIED = 12;

    private static final int MOST_TAKEN = 4;

    /** A column in which the rows have this many values narrows a search without a second one. */
    private static final int FEWEST_VALUES = 10;

    /** Beyond this many columns, planning a comparison takes longer than trying a few of them first. */
    private static final int WIDE = 32;

    private static final Operation DIFFERENT_VALUES =
            Operation.embedded("DIFFERENT VALUES", "approx_count_distinct").onTrino("approx_distinct{#1}");

    private final Plan given;
    private final Workspace workspace;
    private final long wanted;

    /** The ordinals of the columns that best tell the given rows apart, the best first. */
    private final List<Integer> selective;

    private final Plan candidates;

    private RowSearch(Plan rows, StoredRows stored, Workspace workspace) {
        this.given = Plans.renamed(rows);
        this.workspace = workspace;
        List<Integer> tried = stored.isSmall() && given.output().size() <= WIDE
                ? List.of()
                : ordinals(type -> type.isExact() || type.kind() == SqlType.Kind.VARCHAR);
        List<Expr> different = StoredRows.pick(given, tried).stream()
                .<Expr>map(column -> new Expr.Aggregate(DIFFERENT_VALUES, List.of(column.reference()), SqlType.BIGINT))
                .toList();
        long[] counts = stored.measure(given, Lists.append(different, Functions.call("COUNT")));
        // Of those that come near the best, the first are taken: ids come first, and are cheap to read.
        long enough = (Arrays.stream(counts, 0, tried.size()).max().orElse(0) + 7) / 8;
        this.wanted = counts[tried.size()];
        this.selective = tried.stream()
                .sorted(Comparator.comparingLong(ordinal -> -Math.min(counts[tried.indexOf(ordinal)], enough)))
                .limit(MOST_TAKEN)
                .toList();
        this.candidates =
                stored.isSmall() ? stored.addressed() : narrowed(stored.addressed(), enough >= FEWEST_VALUES ? 1 : 2);
    }

    /** Returns the addresses of exactly as many copies of each row as are given; nothing if some are not there. */
    static Optional<Materialized> locate(Plan rows, StoredRows stored, Workspace workspace) {
        RowSearch search = new RowSearch(rows, stored, workspace);
        List<Integer> all = IntStream.range(0, rows.output().size()).boxed().toList();
        return Optional.of(search.selective)
                .filter(few -> !few.isEmpty() && few.size() < all.size())
                .flatMap(few -> search.by(few, StoredRows.over(Exprs.TRUE, "COUNT")))
                .or(() -> search.by(all, Operations.rowNumber()));
    }

    private List<Integer> ordinals(Predicate<SqlType> test) {
        List<Column> columns = given.output();
        return IntStream.range(0, columns.size())
                .filter(i -> test.test(columns.get(i).type()))
                .limit(MOST_TRIED)
                .boxed()
                .toList();
    }

    /** Keeps the stored rows that agree with some given row in the best columns, and lie within their dates and times. */
    private Plan narrowed(Plan stored, int columns) {
        List<Integer> times = ordinals(SqlType::isTemporal).stream().limit(2).toList();
        List<Integer> best = selective.stream().limit(columns).toList();
        Expr period = ChangedKeys.range(Plans.selectAt(given, times), StoredRows.pick(stored, times), workspace);
        return ChangedKeys.of(Plans.selectAt(given, best), workspace)
                .restrict(Plans.filter(stored, period), StoredRows.pick(stored, best));
    }

    private Optional<Materialized> by(List<Integer> ordinals, Expr.Aggregate place) {
        Plan counted = new Plan.Aggregate(
                given, StoredRows.pick(given, ordinals), List.of(Assignment.of("COPIES", Functions.call("COUNT"))));
        int width = given.output().size();
        Plan found = copies(candidates, StoredRows.pick(candidates, ordinals), counted, place);
        return Optional.of(workspace.materialize(Plans.selectAt(found, List.of(width, width + 1))))
                .filter(addresses -> addresses.rowCount() == wanted);
    }

    /**
     * Keeps some copies of rows.
     *
     * @param wanted different rows, each with the values of the compared columns and then its number of copies
     * @param place ROW_NUMBER to take as many copies as are wanted, or COUNT to take none if there are more
     */
    static Plan copies(Plan rows, List<Column> compared, Plan wanted, Expr.Aggregate place) {
        Plan numbered = TieBreaking.numbered(wanted, List.of());
        List<Column> columns = numbered.output();
        Plan matches = new Plan.Join(Plan.JoinKind.INNER, rows, numbered, ChangedKeys.same(compared, columns));
        Assignment copy = Assignment.of(
                "COPY",
                new Expr.Window(place, List.of(columns.get(compared.size() + 1).reference()), List.of()));
        Expr needed = new Expr.Comparison(
                Expr.Operator.LESS_OR_EQUAL,
                copy.column().reference(),
                columns.get(compared.size()).reference());
        return Plans.select(Plans.filter(new Plan.Window(matches, List.of(copy)), needed), rows.output());
    }
}
