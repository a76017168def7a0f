package dev.firn.it.bench.refresh;

import dev.firn.dynamic.RefreshAction;
import dev.firn.it.bench.harness.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets the results of a set of queries against the targets. */
record Summary(String set, List<Trial.Result> results, Report report) {
    void print() {
        for (String kind : results.get(0).refreshes().keySet()) {
            speed(kind);
        }
        slowRefreshes();
        List<Trial.Result> byBuild = results.stream()
                .sorted(Comparator.comparingDouble(result -> result.build() / result.recompute()))
                .toList();
        Trial.Result worst = byBuild.get(byBuild.size() - 1);
        report.verdict(
                String.format(
                        Locale.ROOT,
                        "%s, first build: %.2f times the recompute, worst %.2f (%s); %.1f MB of state in all; target 2",
                        set,
                        geometricMean(results.stream().map(result -> result.build() / result.recompute())),
                        worst.build() / worst.recompute(),
                        worst.query(),
                        results.stream().mapToLong(Trial.Result::stateBytes).sum() / 1e6),
                worst.build() <= 2 * worst.recompute());
    }

    static double geometricMean(Stream<Double> values) {
        return Math.exp(values.mapToDouble(Math::log).average().orElse(Double.NaN));
    }

    /** The target is held against the queries that the change touches: the others have next to nothing to do. */
    private void speed(String kind) {
        Function<Trial.Result, Double> times = result -> result.after(kind).timesAsFast();
        List<Trial.Result> touched = results.stream()
                .filter(result -> result.after(kind).action() != RefreshAction.NO_DATA)
                .sorted(Comparator.comparing(times))
                .toList();
        if (touched.isEmpty()) {
            return;
        }
        double mean = geometricMean(touched.stream().map(times));
        int target = kind.equals(Changes.APPENDED) ? 20 : 6;
        report.verdict(
                String.format(
                        Locale.ROOT,
                        "%s, %s: %.1f times as fast over the %d queries touched, %.1f over all %d; target %d",
                        set,
                        kind,
                        mean,
                        touched.size(),
                        geometricMean(results.stream().map(times)),
                        results.size(),
                        target),
                mean >= target);
        report.note("Worst, quartiles and best: "
                + IntStream.rangeClosed(0, 4)
                        .mapToObj(quarter -> touched.get(Math.round(quarter * (touched.size() - 1) / 4f)))
                        .map(result -> String.format(Locale.ROOT, "%.1f (%s)", times.apply(result), result.query()))
                        .collect(Collectors.joining(", ")));
    }

    /** Sets the refreshes after new orders against the same on less data. */
    void growthFrom(List<Trial.Result> smaller) {
        Map<String, Double> ratios = new HashMap<>();
        for (Trial.Result large : results) {
            Trial.Refresh refresh = large.after(Changes.APPENDED);
            smaller.stream()
                    .filter(small -> small.query().equals(large.query()) && refresh.action() != RefreshAction.NO_DATA)
                    .forEach(small -> ratios.put(
                            large.query(),
                            refresh.seconds() / small.after(Changes.APPENDED).seconds()));
        }
        double mean = geometricMean(ratios.values().stream());
        ratios.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .ifPresent(worst -> report.verdict(
                        String.format(
                                Locale.ROOT,
                                "%s, appended: %.2f times the time at scale 1, worst %.2f (%s); target 2",
                                set,
                                mean,
                                worst.getValue(),
                                worst.getKey()),
                        mean <= 2));
    }

    /** No refresh may take both over 1.15 times its recompute and over 50 ms more. */
    void slowRefreshes() {
        List<String> slow = new ArrayList<>();
        for (Trial.Result result : results) {
            result.refreshes().forEach((kind, refresh) -> {
                if (refresh.seconds() > Math.max(1.15 * refresh.recompute(), refresh.recompute() + 0.05)) {
                    slow.add(String.format(Locale.ROOT, "%s %s %.2f", result.query(), kind, 1 / refresh.timesAsFast()));
                }
            });
        }
        report.verdict(set + ", refreshes over 1.15 times the recompute: " + slow + "; target none", slow.isEmpty());
    }
}
