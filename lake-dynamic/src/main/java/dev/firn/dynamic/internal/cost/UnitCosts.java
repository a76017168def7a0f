package dev.firn.dynamic.internal.cost;

import dev.firn.engine.spi.warehouse.ScanSize;

/** What the units of a refresh's work take, in nanoseconds on two cores. Mostly their ratios matter. */
final class UnitCosts {
    /** Planning and running one statement over few rows. */
    static final double STATEMENT = 2_000_000;

    /** Decoding one value of a data file. */
    static final double SCAN_VALUE = 1;

    /** Reading and decompressing one byte of it. */
    static final double SCAN_BYTE = 1.5;

    /** Calling a function once. */
    static final double CALL = 2;

    /** Finding one row's key in a hash table. */
    static final double PROBE = 6;

    /** Adding one key to a hash table. */
    static final double BUILD = 40;

    /** Sorting one value for a window. */
    static final double SORT = 10;

    /** Keeping one value for a later statement. */
    static final double HOLD = 10;

    /** Matching one value of a row against equal rows, to cancel them or to find them among the stored ones. */
    static final double MATCH = 40;

    /** Writing one value to a data file. */
    static final double WRITE = 25;

    /** How many rows are read to get at one: a page holds about 2,000, and wanted rows often lie a few together. */
    private static final double PAGE_ROWS = 500;

    private UnitCosts() {}

    static double scan(ScanSize size, int columns) {
        return SCAN_VALUE * size.rows() * Math.max(1, columns) + SCAN_BYTE * size.bytes();
    }

    /** Returns the share of a table's pages that hold some share of its rows, if those are scattered. */
    static double pagesOf(double share) {
        return hit(share * PAGE_ROWS);
    }

    /** Returns the share of some things that is hit, if each is hit at random so many times on average. */
    static double hit(double times) {
        return -Math.expm1(-times);
    }
}
