package dev.firn.engine.spi.scan;

import dev.firn.engine.spi.warehouse.ScanSize;
import java.util.Optional;

/** What metadata tells of one scan. It serves estimates alone: any of it may be wrong. */
public interface ScanStatistics {
    /** Returns the rows that the scan gives. */
    long rows();

    /** Returns the size of the files that hold them. */
    ScanSize files();

    /** Describes the values of one of the scan's columns, given by its place in the output. */
    Values values(int column);

    /**
     * The values of one column.
     *
     * @param distinct about how many there are at most
     * @param range absent unless they are exact numbers or times, and every file has bounds
     */
    record Values(double distinct, Optional<Range> range) {}

    /** The least and the greatest value, in units of the smallest step between two values. */
    record Range(double least, double greatest) {
        public double size() {
            return greatest - least + 1;
        }

        public Range union(Range other) {
            return new Range(Math.min(least, other.least), Math.max(greatest, other.greatest));
        }
    }
}
