package dev.firn.it.bench.harness;

/** How often work is done before it is timed, and how often it is timed. */
public record Runs(int warmUps, int timed) {
    /** For work of milliseconds, which the JIT compiler needs many rounds to learn. */
    public static final Runs MANY = new Runs(25, 15);

    public static final Runs FEW = new Runs(1, 3);

    /** For work of a minute, in an engine that has done the same on less data. */
    public static final Runs ONCE = new Runs(0, 1);

    public double median(Report.Work work) throws Exception {
        return median(() -> {}, work);
    }

    /** Returns seconds. The preparation comes before each run, and is not timed. */
    public double median(Report.Work preparation, Report.Work work) throws Exception {
        double[] times = new double[timed];
        for (int run = -warmUps; run < timed; run++) {
            preparation.run();
            times[Math.max(run, 0)] = Report.seconds(work);
        }
        return Report.median(times);
    }
}
