package dev.firn.external.internal.read.detect;

import dev.firn.external.internal.read.cell.NumberSpelling;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The sums of a sheet's columns so far, and since the last subtotal, under each of the two decimal separators. */
final class ColumnSums {
    private static final int SEPARATORS = 2;

    private double[] whole = new double[0];
    private double[] section = new double[0];
    private long rows;

    /**
     * Returns a cell's number as read with a decimal point and with a decimal comma. If only one fits, it is both; if
     * neither, nothing.
     */
    static List<String> readings(String cell) {
        Optional<String> point = NumberSpelling.read(cell, '.');
        Optional<String> comma = NumberSpelling.read(cell, ',');
        return point.or(() -> comma)
                .map(either -> List.of(either, comma.orElse(either)))
                .orElse(List.of());
    }

    long rows() {
        return rows;
    }

    void add(List<List<String>> row) {
        if (whole.length < SEPARATORS * row.size()) {
            whole = Arrays.copyOf(whole, SEPARATORS * row.size());
            section = Arrays.copyOf(section, whole.length);
        }
        for (int column = 0; column < row.size(); column++) {
            for (int i = 0; i < row.get(column).size(); i++) {
                double value = Double.parseDouble(row.get(column).get(i));
                whole[SEPARATORS * column + i] += value;
                section[SEPARATORS * column + i] += value;
            }
        }
        rows++;
    }

    void endSection() {
        Arrays.fill(section, 0);
    }

    /**
     * Tells whether a number other than zero is the sum of its column.
     *
     * @param loosely whether it may also be the sum since the last subtotal, or of values that were rounded when they
     *     were saved
     */
    boolean addUpTo(int column, List<String> readings, boolean loosely) {
        for (int i = 0, at = SEPARATORS * column; i < readings.size() && at < whole.length; i++, at++) {
            String text = readings.get(i);
            double value = Double.parseDouble(text);
            int decimals = text.contains(".") ? text.length() - text.indexOf('.') - 1 : 0;
            double rounding = loosely ? Math.min(rows * 0.5 / Math.pow(10, decimals), Math.abs(value) / 1000) : 0;
            double tolerance = rounding + 1e-9 * Math.abs(value);
            if (value != 0
                    && (Math.abs(value - whole[at]) <= tolerance
                            || (loosely && Math.abs(value - section[at]) <= tolerance))) {
                return true;
            }
        }
        return false;
    }
}
