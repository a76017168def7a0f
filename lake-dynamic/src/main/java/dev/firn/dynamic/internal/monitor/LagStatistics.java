package dev.firn.dynamic.internal.monitor;

import dev.firn.dynamic.internal.refresh.RefreshEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Statistics of how stale a table has been, in seconds. Between two commits its lag grows with the clock.
 *
 * @param watched the length of the time that this covers
 * @param area the lag, summed over that time
 * @param above for how much of it the lag was over the target
 */
record LagStatistics(double watched, double area, double maximum, double above) {
    /** Covers the time from the first of some successful refreshes, which are in the order of their commits. */
    static LagStatistics of(List<RefreshEvent> refreshes, Instant now) {
        LagStatistics total = new LagStatistics(0, 0, 0, 0);
        for (int i = 0; i < refreshes.size(); i++) {
            RefreshEvent refresh = refreshes.get(i);
            boolean last = i + 1 == refreshes.size();
            double from = seconds(refresh.dataTimestamp(), refresh.ended());
            double to = Math.max(
                    from,
                    seconds(
                            refresh.dataTimestamp(),
                            last ? now : refreshes.get(i + 1).ended()));
            double target = refresh.lag().seconds().map(Long::doubleValue).orElse(to);
            total = new LagStatistics(
                    total.watched + (to - from),
                    total.area + (to - from) * (to + from) / 2,
                    Math.max(total.maximum, to),
                    total.above + Math.max(0, to - Math.max(from, target)));
        }
        return total;
    }

    private static double seconds(Instant from, Instant to) {
        return Math.max(0, Duration.between(from, to).toMillis() / 1000.0);
    }

    double mean() {
        return watched == 0 ? maximum : area / watched;
    }

    double withinRatio() {
        return watched == 0 ? 1 : 1 - above / watched;
    }
}
