package dev.firn.dynamic.internal.definition;

import dev.firn.api.spi.Lists;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * How long a table's refreshes took against their estimates, by which the next estimates are corrected.
 *
 * @param full the last run of the whole query
 * @param incremental the last two incremental refreshes, oldest first
 */
public record RefreshTimings(Optional<Timing> full, List<Timing> incremental) {
    public static final RefreshTimings NONE = new RefreshTimings(Optional.empty(), List.of());

    /** Times below this, in nanoseconds, are mostly overhead and noise, and say little about longer ones. */
    private static final double SHORT = 250e6;

    /** What is left of an incremental refresh's overrun after each run of the whole query. */
    private static final double FADING = 0.8;

    /** One refresh's estimate before any correction, and its time, in nanoseconds. */
    public record Timing(double estimated, double measured) {
        /** Returns how much of this refresh's error to expect in one with another estimate. */
        double weight(double other) {
            return Math.min(other / estimated, (other + SHORT) / (estimated + SHORT));
        }
    }

    /** Corrects an estimate by the speed of the whole query, which is that of this machine, storage and data. */
    public double atSpeed(double estimate) {
        return full.map(last -> estimate + (last.measured() - last.estimated()) * last.weight(estimate))
                .orElse(estimate);
    }

    /** Also corrects by the error that both of the last incremental refreshes had. One alone may have met a cold cache. */
    public double ofIncremental(double estimate) {
        double[] errors = new double[3];
        for (int i = 0; i < incremental.size(); i++) {
            double overrun = overrun(incremental.get(i));
            double weight = incremental.get(i).weight(estimate);
            // That a small refresh was quick promises nothing of a larger one.
            errors[i] = overrun * (overrun < 0 ? Math.min(1, weight) : weight);
        }
        Arrays.sort(errors);
        return Math.max(0, atSpeed(estimate) + errors[1]);
    }

    private double overrun(Timing timing) {
        return timing.measured() - atSpeed(timing.estimated());
    }

    /** Records an incremental refresh. A clock that stands still teaches nothing. */
    public RefreshTimings afterIncremental(double estimated, Duration took) {
        List<Timing> latest = incremental.subList(Math.max(0, incremental.size() - 1), incremental.size());
        return took.compareTo(Duration.ZERO) <= 0
                ? this
                : new RefreshTimings(full, Lists.append(latest, new Timing(estimated, took.toNanos())));
    }

    /** Records a run of the whole query. */
    public RefreshTimings afterFull(double estimated, Duration took) {
        return took.compareTo(Duration.ZERO) <= 0
                ? this
                : new RefreshTimings(Optional.of(new Timing(estimated, took.toNanos())), incremental);
    }

    /** Forgets a part of what spoke against the incremental way, so that it is tried again in the end. */
    public RefreshTimings faded() {
        return new RefreshTimings(
                full,
                incremental.stream()
                        .map(last -> new Timing(
                                last.estimated(), last.measured() - (1 - FADING) * Math.max(0, overrun(last))))
                        .toList());
    }
}
