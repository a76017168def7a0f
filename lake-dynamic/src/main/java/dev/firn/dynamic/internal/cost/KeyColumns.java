package dev.firn.dynamic.internal.cost;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.scan.ScanStatistics;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Estimates how many values a plan's columns have, and how many of them its change can reach. */
final class KeyColumns {
    private static final double MICROS_A_DAY = 86_400e6;
    private static final Keys UNKNOWN = Keys.some(Double.POSITIVE_INFINITY);

    /** Few columns are keys, so each is looked at only when it is asked for. */
    private final Map<Column, Supplier<Keys>> columns = new HashMap<>();

    /**
     * The values of one column.
     *
     * @param reach the share of their range that the changed rows lie in
     * @param days how many days they span, if they are times
     */
    private record Keys(double distinct, double reach, Optional<Double> days, Known known) {
        static Keys some(double distinct) {
            return new Keys(distinct, 1, Optional.empty(), Known.NOTHING);
        }
    }

    /** A share of changed rows that is known to have only a share of a column's values, however many rows they become. */
    record Known(double rows, double values) {
        static final Known NOTHING = new Known(0, 0);
    }

    /** Adds the columns of a scan, of whose rows a share came or went. Those are in some other scans, unless computed. */
    void add(Plan.Scan scan, ScanStatistics all, double share, List<ScanStatistics> changed) {
        for (int i = 0; i < scan.output().size(); i++) {
            int place = i;
            Column column = scan.output().get(i);
            columns.put(column, once(() -> {
                ScanStatistics.Values values = all.values(place);
                Optional<Double> whole = values.range().map(ScanStatistics.Range::size);
                Optional<Double> part = changed.stream()
                        .map(rows -> rows.values(place).range())
                        .reduce((a, b) -> a.flatMap(range -> b.map(range::union)))
                        .flatMap(range -> range.map(ScanStatistics.Range::size));
                return new Keys(
                        values.distinct(),
                        whole.flatMap(size -> part.map(some -> Math.min(1, some / size)))
                                .orElse(1.0),
                        whole.flatMap(size -> days(size, column.type())),
                        new Known(share, UnitCosts.hit(share * all.rows() / values.distinct())));
            }));
        }
    }

    private static Optional<Double> days(double range, SqlType type) {
        return switch (type.kind()) {
            case DATE -> Optional.of(range);
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> Optional.of(1 + range / MICROS_A_DAY);
            default -> Optional.empty();
        };
    }

    /** Notes that all rows of a share of an operator's groups came and went. */
    void touch(List<Column> keys, double share) {
        if (keys.size() == 1) {
            Keys old = find(keys.get(0)).get();
            columns.put(
                    keys.get(0), () -> new Keys(old.distinct(), old.reach(), old.days(), new Known(2 * share, share)));
        }
    }

    void add(Plan.Project project) {
        Map<Column, Supplier<Keys>> computed = new HashMap<>();
        project.assignments().forEach(each -> computed.put(each.column(), find(each.value())));
        columns.putAll(computed);
    }

    private Supplier<Keys> find(Column column) {
        return columns.getOrDefault(column, () -> UNKNOWN);
    }

    private Supplier<Keys> find(Expr value) {
        if (value instanceof Expr.Reference reference) {
            return find(reference.column());
        } else if (value instanceof Expr.Case choice
                && choice.results().stream().allMatch(Expr.Constant.class::isInstance)) {
            return () -> Keys.some(choice.results().size() + 1);
        }
        List<Supplier<Keys>> arguments =
                Exprs.columns(value).stream().map(this::find).toList();
        return once(() -> functionOf(arguments.stream().map(Supplier::get).toList()));
    }

    /** A function of a time is taken for a period of a day or more. Any other may scatter its arguments' values. */
    private static Keys functionOf(List<Keys> arguments) {
        if (arguments.size() == 1 && arguments.get(0).days().isPresent()) {
            Keys time = arguments.get(0);
            return new Keys(Math.min(time.distinct(), time.days().get()), time.reach(), time.days(), Known.NOTHING);
        }
        return Keys.some(arguments.stream().mapToDouble(Keys::distinct).reduce(1, (a, b) -> a * b));
    }

    private static Supplier<Keys> once(Supplier<Keys> keys) {
        AtomicReference<@Nullable Keys> found = new AtomicReference<>();
        return () -> Objects.requireNonNull(found.updateAndGet(known -> known == null ? keys.get() : known));
    }

    /** Returns how many combinations of some values there are among so many rows. */
    double distinct(List<Expr> keys, double rows) {
        return keys.stream().mapToDouble(key -> find(key).get().distinct()).reduce(1, (a, b) -> Math.min(rows, a * b));
    }

    /** Returns what is known of the changed rows' values in a column. */
    Known known(Column key) {
        return find(key).get().known();
    }

    /** Returns the share of those combinations that the changed rows can have. It is small for appended keys. */
    double reach(List<Expr> keys) {
        return keys.stream().mapToDouble(key -> find(key).get().reach()).min().orElse(1);
    }
}
