package dev.firn.engine.spi.scan;

import dev.firn.api.spi.Lists;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The key values of the rows that a change touches, for restricting other scans to those keys. DuckDB skips little data
 * for a join, so a large scan is also told the keys' ranges and, if they are few, the keys themselves.
 */
public final class ChangedKeys {
    /** The longest IN list that goes into a filter. */
    private static final int MAX_LISTED = 200;

    /** The most rows of keys that are brought into memory. */
    private static final int MAX_FETCHED = 30_000;

    /** A scan is told its keys only if it has this many rows for each. Otherwise it would skip few pages. */
    private static final int ROWS_FOR_A_KEY = 256;

    /** Scanning fewer rows than this costs less than the statement that measures the keys. */
    private static final int FEWEST_NARROWED = 20_000;

    private final Held held;

    /** For each column of these keys, its index among the held ones. */
    private final List<Integer> indexes;

    private final boolean matchesNull;

    /** Keys that are computed at most once, and measured at most once. */
    private static final class Held {
        private final Workspace workspace;
        private Plan rows;
        private @Nullable Map<Integer, KeyColumn> measured;

        Held(Plan rows, Workspace workspace) {
            this.rows = rows;
            this.workspace = workspace;
        }

        Plan rows() {
            if (!Materialized.isHeld(rows)) {
                rows = workspace.materialize(Plans.distinct(rows)).scan();
            }
            return rows;
        }

        /** Returns the measures of a column; nothing if its type is not ranged. */
        Optional<KeyColumn> column(int index) {
            if (!KeyColumn.isRanged(rows.output().get(index))) {
                return Optional.empty();
            } else if (measured == null) {
                measured = measure();
            }
            return Optional.ofNullable(measured.get(index));
        }

        private Map<Integer, KeyColumn> measure() {
            List<Integer> ranged = ranged(rows.output());
            Plan values = Plans.selectAt(rows(), ranged);
            Optional<List<KeyColumn>> listed = scannedRows(values) <= MAX_FETCHED
                    ? KeyColumn.listed(values, MAX_FETCHED, workspace)
                    : Optional.empty();
            List<KeyColumn> columns = listed.orElseGet(() -> KeyColumn.ranges(values, workspace));
            return IntStream.range(0, ranged.size()).boxed().collect(Collectors.toMap(ranged::get, columns::get));
        }
    }

    private ChangedKeys(Held held, List<Integer> indexes, boolean matchesNull) {
        this.held = held;
        this.indexes = indexes;
        this.matchesNull = matchesNull;
    }

    private ChangedKeys(Plan rows, boolean matchesNull, Workspace workspace) {
        this(
                new Held(rows, workspace),
                IntStream.range(0, rows.output().size()).boxed().toList(),
                matchesNull);
    }

    /** Takes rows whose columns are all key columns, and which may repeat. Nothing runs until the keys are needed. */
    public static ChangedKeys of(Plan rows, Workspace workspace) {
        return new ChangedKeys(rows, true, workspace);
    }

    /** As {@link #of}, for a join by {@code =}: a key that holds a NULL matches no row. */
    public static ChangedKeys nonNull(Plan rows, Workspace workspace) {
        Expr present = Exprs.and(rows.output().stream()
                .map(column -> new Expr.Not(new Expr.IsNull(column.reference())))
                .toList());
        return new ChangedKeys(Plans.filter(rows, present), false, workspace);
    }

    /** Returns the keys, which may repeat, as a plan that is cheap to run. Each call gives new columns. */
    public Plan rows() {
        Plan all = held.rows();
        return new Plan.Project(
                all,
                indexes.stream()
                        .map(all.output()::get)
                        .map(column -> new Assignment(column.copy(), column.reference()))
                        .toList());
    }

    /** Returns the keys with only the columns at these indexes. */
    public ChangedKeys at(List<Integer> kept) {
        return new ChangedKeys(held, kept.stream().map(indexes::get).toList(), matchesNull);
    }

    public boolean isEmpty() {
        Plan rows = held.rows();
        while (rows instanceof Plan.Project project) {
            rows = project.input();
        }
        return rows instanceof Plan.Scan
                ? scannedRows(rows) == 0
                : held.workspace.query(first(rows, 1)).toList().isEmpty();
    }

    /** Keeps the rows whose columns hold one of these keys. */
    public Plan restrict(Plan rows, List<Column> columns) {
        if (columns.isEmpty()) {
            return rows;
        }
        Plan wanted = rows();
        boolean large = scannedRows(rows) >= FEWEST_NARROWED;
        Plan narrowed = rows;
        List<Expr> ranges = new ArrayList<>();
        List<Expr> same = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            Optional<KeyColumn> values = large ? held.column(indexes.get(i)) : Optional.empty();
            if (values.isPresent()) {
                narrowed = told(narrowed, column, values.get());
                ranges.add(values.get().range(column));
            }
            // DuckDB pushes a plain equality into its scan, but not a null-safe one.
            Expr key = wanted.output().get(i).reference();
            same.add(
                    matchesNull && values.map(KeyColumn::hasNull).orElse(true)
                            ? Exprs.notDistinct(column.reference(), key)
                            : Exprs.equal(column.reference(), key));
        }
        return new Plan.Join(Plan.JoinKind.SEMI, Plans.filter(narrowed, Exprs.and(ranges)), wanted, Exprs.and(same));
    }

    /**
     * Lists a column's values among the pruning conditions of the scan that it comes from, if only filters and
     * projections are between. The list stays out of the SQL, which it would make slow to parse.
     */
    private static Plan told(Plan rows, Column column, KeyColumn keys) {
        if (rows instanceof Plan.Scan scan) {
            return keys.complete()
                            && keys.values().size() <= mostTold(scan)
                            && scan.output().contains(column)
                    ? scan.withPruning(Lists.prepend(keys.list(column), scan.pruning()))
                    : scan;
        } else if (rows instanceof Plan.Project project) {
            for (Assignment each : project.assignments()) {
                if (each.column().equals(column) && each.value() instanceof Expr.Reference from) {
                    return new Plan.Project(told(project.input(), from.column(), keys), project.assignments());
                }
            }
        }
        return rows instanceof Plan.Filter filter
                ? new Plan.Filter(told(filter.input(), column, keys), filter.condition())
                : rows;
    }

    /** Returns the rows of the largest relation that a plan scans. One that cannot tell counts as huge. */
    private static long scannedRows(Plan plan) {
        LongAccumulator most = new LongAccumulator(Math::max, 0);
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Scan scan && scan.relation() instanceof Materialized rows) {
                most.accumulate(rows.rowCount());
            } else if (each instanceof Plan.Scan scan && scan.relation() instanceof ScanSource source) {
                most.accumulate(source.estimatedRows().orElse(Long.MAX_VALUE));
            }
        });
        return most.get();
    }

    /** Returns the test that two lists of columns are equal by position, NULL included. */
    public static Expr same(List<Column> left, List<Column> right) {
        return Exprs.and(IntStream.range(0, left.size())
                .mapToObj(i ->
                        Exprs.notDistinct(left.get(i).reference(), right.get(i).reference()))
                .toList());
    }

    /** Returns a condition on the columns that holds wherever they equal, by position, one of the given rows. */
    public static Expr range(Plan rows, List<Column> columns, Workspace workspace) {
        List<Integer> kept = ranged(columns).stream()
                .filter(i -> KeyColumn.isRanged(rows.output().get(i)))
                .toList();
        List<KeyColumn> ranges = kept.isEmpty() ? List.of() : KeyColumn.ranges(Plans.selectAt(rows, kept), workspace);
        return Exprs.and(IntStream.range(0, kept.size())
                .mapToObj(i -> ranges.get(i).range(columns.get(kept.get(i))))
                .toList());
    }

    /**
     * Leaves out some of the rows whose columns equal, by position, none of the keys. Each column is taken by itself,
     * and its values are listed if they are few. A list also prunes the gaps between values, and bucket partitions.
     */
    public static Plan near(Plan rows, List<Column> columns, Plan keys, Workspace workspace) {
        int most = mostTold(rows);
        Plan narrowed = rows;
        List<Expr> terms = new ArrayList<>();
        for (int i : ranged(columns)) {
            Column column = columns.get(i);
            Plan values = Plans.selectAt(keys, List.of(i));
            if (KeyColumn.isRanged(values.output().get(0))) {
                KeyColumn measured = KeyColumn.listed(first(Plans.distinct(values), most + 1), most, workspace)
                        .orElseGet(() -> KeyColumn.ranges(values, workspace))
                        .get(0);
                boolean few = measured.complete() && measured.values().size() <= MAX_LISTED;
                narrowed = few ? narrowed : told(narrowed, column, measured);
                terms.add(few ? measured.list(column) : measured.range(column));
            }
        }
        return Plans.filter(narrowed, Exprs.and(terms));
    }

    private static int mostTold(Plan rows) {
        return (int) Math.max(MAX_LISTED, Math.min(MAX_FETCHED, scannedRows(rows) / ROWS_FOR_A_KEY));
    }

    private static Plan first(Plan rows, int count) {
        return new Plan.Sort(rows, List.of(), OptionalLong.of(count), 0);
    }

    private static List<Integer> ranged(List<Column> columns) {
        return IntStream.range(0, columns.size())
                .filter(i -> KeyColumn.isRanged(columns.get(i)))
                .boxed()
                .toList();
    }
}
