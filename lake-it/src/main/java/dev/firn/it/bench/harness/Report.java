package dev.firn.it.bench.harness;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Times Firn against a rival, and prints the medians, their ratio, and whether that meets its target. */
public final class Report {
    /** One run of the work that is timed. */
    public interface Work {
        void run() throws Exception;

        /** Comes before each timed run, and is not timed. */
        default void prepare() {}
    }

    private final PrintStream out;
    private boolean targetsMet = true;

    public Report(PrintStream out) {
        this.out = out;
    }

    public void heading(String benchmark) {
        Runtime jvm = Runtime.getRuntime();
        out.printf(
                Locale.ROOT,
                "%s: medians in seconds, warm; %d cores, %d MB of heap%n",
                benchmark,
                jvm.availableProcessors(),
                jvm.maxMemory() >> 20);
    }

    /** Warms both up, then runs them in turn, so that a change in the machine's load falls on both. */
    public void compare(String title, int runs, Work firn, String rivalName, Work rival, double greatestRatio)
            throws Exception {
        double[] ours = new double[runs];
        double[] theirs = new double[runs];
        for (int warmUp = 0; warmUp < runs / 3; warmUp++) {
            firn.run();
            rival.run();
        }
        for (int i = 0; i < runs; i++) {
            ours[i] = seconds(firn);
            theirs[i] = seconds(rival);
        }
        compare(title, ours, rivalName, theirs, greatestRatio);
    }

    /** As the other, for times that the benchmark has taken itself. */
    public void compare(String title, double[] ours, String rivalName, double[] theirs, double greatestRatio) {
        int runs = ours.length;
        double ratio = median(ours) / median(theirs);
        targetsMet &= ratio <= greatestRatio;
        out.printf(
                Locale.ROOT,
                "  %-28s Firn %7.3f   %s %7.3f   ratio %5.2f   target %.2f %s   (%d runs)%n",
                title,
                median(ours),
                rivalName,
                median(theirs),
                ratio,
                greatestRatio,
                ratio <= greatestRatio ? "met" : "MISSED",
                runs);
    }

    /** Prints how many times as fast Firn is as the fastest of its rivals. Without rivals there is no target. */
    public void faster(String title, double firn, Map<String, Double> rivals, double least) {
        double factor = rivals.values().stream()
                .mapToDouble(seconds -> seconds / firn)
                .min()
                .orElse(Double.NaN);
        line(
                title,
                firn,
                rivals,
                "%.1f times as fast, target %.1f",
                factor,
                least,
                rivals.isEmpty() || factor >= least);
    }

    /** Prints Firn's figure as a multiple of another. */
    public void within(String title, double firn, String otherName, double other, double most) {
        line(
                title,
                firn,
                Map.of(otherName, other),
                "ratio %.2f, target %.2f",
                firn / other,
                most,
                firn / other <= most);
    }

    private void line(
            String title,
            double firn,
            Map<String, Double> others,
            String verdict,
            double found,
            double target,
            boolean met) {
        targetsMet &= met;
        out.printf(
                Locale.ROOT,
                "  %-40s Firn %.3f, %s: " + verdict + " %s%n",
                title,
                firn,
                times(others),
                found,
                target,
                met ? "met" : "MISSED");
    }

    /** Prints a figure that has a target, and whether it meets that. */
    public void verdict(String figure, boolean met) {
        targetsMet &= met;
        out.println("  " + figure + " " + (met ? "met" : "MISSED"));
    }

    /** Prints a detail of the last figure. */
    public void note(String text) {
        out.println("      " + text);
    }

    public static String times(Map<String, Double> seconds) {
        return seconds.entrySet().stream()
                .map(each -> String.format(Locale.ROOT, "%s %.3f", each.getKey(), each.getValue()))
                .collect(Collectors.joining(", "));
    }

    /** Times work whose target is a number of seconds. */
    public void under(String title, int runs, Work firn, double mostSeconds) throws Exception {
        double[] times = new double[runs];
        for (int i = 0; i < runs; i++) {
            times[i] = seconds(firn);
        }
        within(title, median(times), "limit", mostSeconds, 1);
    }

    /** Runs a step that has no rival once, and prints its time. */
    public void once(String title, Work firn) throws Exception {
        out.printf(Locale.ROOT, "  %-28s Firn %7.3f   (1 run, cold)%n", title, seconds(firn));
    }

    public boolean targetsMet() {
        return targetsMet;
    }

    public static double seconds(Work work) throws Exception {
        work.prepare();
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    public static double median(double[] times) {
        double[] sorted = Arrays.stream(times).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
