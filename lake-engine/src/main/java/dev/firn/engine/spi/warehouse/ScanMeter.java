package dev.firn.engine.spi.warehouse;

import java.util.function.Supplier;

/** Adds up what the scans of one workspace plan to read from data files, on whichever warehouse they run. */
public final class ScanMeter {
    private ScanSize total = ScanSize.NONE;

    public void add(ScanSize read) {
        total = total.plus(read);
    }

    /** Runs the planning of a scan that reads only so many rows of its files, and counts that share of it. */
    public <T> T countingOnly(long rows, Supplier<T> planning) {
        ScanSize before = total;
        T plan = planning.get();
        total = before.plus(total.minus(before).only(rows));
        return plan;
    }

    public ScanSize total() {
        return total;
    }
}
