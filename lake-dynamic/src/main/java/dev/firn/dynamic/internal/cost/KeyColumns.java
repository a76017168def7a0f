package dev.firn.dynamic.internal.cost;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.scan.ScanStatistics;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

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
            columns.put(column, () -> {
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
            });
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
            Supplier<Keys> before = columns.getOrDefault(keys.get(0), () -> UNKNOWN);
            columns.put(keys.get(0), () -> {
                Keys old = before.get();
                return new Keys(old.distinct(), old.reach(), old.days(), new Known(2 * share, share));
            });
        }
    }

    void add(Plan.Project project) {
        for (Assignment each : project.assignments()) {
            if (!each.value().equals(each.column().reference())) {
                columns.put(each.column(), () -> of(each.value()));
            }
        }
    }

    /** A function of a time is taken for a period of a day or more. Any other may scatter its argument's values. */
    private Keys of(Expr value) {
        if (value instanceof Expr.Reference reference) {
            return columns.getOrDefault(reference.column(), () -> UNKNOWN).get();
        } else if (value instanceof Expr.Case choice
                && choice.results().stream().allMatch(Expr.Constant.class::isInstance)) {
            return Keys.some(choice.results().size() + 1);
        }
        List<Keys> read = Exprs.references(List.copyOf(Exprs.columns(value))).stream()
                .map(this::of)
                .toList();
        if (read.size() == 1 && read.get(0).days().isPresent()) {
            Keys time = read.get(0);
            return new Keys(Math.min(time.distinct(), time.days().get()), time.reach(), time.days(), Known.NOTHING);
        }
        return Keys.some(read.stream().mapToDouble(Keys::distinct).reduce(1, (a, b) -> a * b));
    }

    /** Returns how many combinations of some values there are among so many rows. */
    double distinct(List<Expr> keys, double rows) {
        return keys.stream().mapToDouble(key -> of(key).distinct()).reduce(1, (a, b) -> Math.min(rows, a * b));
    }

    Known known(Column key) {
        return of(key.reference()).known();
    }

    /** Returns the share of those combinations that the changed rows can have. It is small for appended keys. */
    double reach(List<Expr> keys) {
        return keys.stream().mapToDouble(key -> of(key).reach()).min().orElse(1);
    }
}
