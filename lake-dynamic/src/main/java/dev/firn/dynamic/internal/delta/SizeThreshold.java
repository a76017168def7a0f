package dev.firn.dynamic.internal.delta;

import dev.firn.statement.spi.LakehouseParts;

/**
 * The number of rows below which computing an operator again costs less than keeping its state. A lakehouse has one,
 * which only tests change, so that a few rows take the paths of many.
 */
public final class SizeThreshold {
    private volatile long rows = 100_000;

    public static SizeThreshold of(LakehouseParts engine) {
        return engine.registry().shared(SizeThreshold.class);
    }

    public long rows() {
        return rows;
    }

    public void set(long other) {
        rows = other;
    }
}
