package dev.firn.engine.internal.pages;

/**
 * Reads numbers in Parquet's hybrid of run-length encoding and bit packing, forwards. Unlike Parquet's own decoder, it
 * does not unpack what it skips.
 */
final class PackedRuns {
    private final PageBytes bytes;
    private final int width;
    private int next;
    private int runStart;
    private int runEnd;
    /** The offset of the run's packed numbers, or -1 if it repeats one number. */
    private int packed;

    private int repeated;

    /** Takes numbers of this many bits, which start at an offset. */
    PackedRuns(PageBytes bytes, int offset, int width) {
        this.bytes = bytes;
        this.next = offset;
        this.width = width;
    }

    /** Tells whether the first numbers are one run of this value. Call it before {@link #get}. */
    boolean startsWith(int value, int count) {
        return get(0) == value && packed < 0 && runEnd >= count;
    }

    /** Returns a number, which must not come before the last one that was asked for. */
    int get(int index) {
        while (index >= runEnd) {
            nextRun();
        }
        return packed < 0 ? repeated : bits(packed, (long) (index - runStart) * width);
    }

    private void nextRun() {
        int header = 0;
        int shift = 0;
        do {
            header |= (bytes.byteAt(next) & 0x7f) << shift;
            shift += 7;
        } while (bytes.byteAt(next++) < 0);
        int count = header >>> 1;
        runStart = runEnd;
        if ((header & 1) == 0) {
            packed = -1;
            repeated = bits(next, 0);
            runEnd = Math.addExact(runEnd, count);
            next += (width + 7) / 8;
        } else {
            packed = next;
            runEnd = Math.addExact(runEnd, Math.multiplyExact(count, 8));
            next += Math.multiplyExact(count, width);
        }
    }

    private int bits(int offset, long bit) {
        byte[] page = bytes.upTo(offset + (int) ((bit + width + 7) >>> 3));
        return (int) ((PageBytes.longAt(page, offset + (int) (bit >>> 3)) >>> (bit & 7)) & ((1L << width) - 1));
    }
}
