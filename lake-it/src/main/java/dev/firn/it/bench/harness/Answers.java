package dev.firn.it.bench.harness;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares two engines' rows, which have {@code |} between their cells. */
public final class Answers {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");

    private Answers() {}

    public static void requireSame(List<String> ours, List<String> theirs, String engine, String sql) {
        List<String> left = cells(ours);
        List<String> right = cells(theirs);
        for (int i = 0; i < Math.max(left.size(), right.size()); i++) {
            if (left.size() != right.size() || !same(left.get(i), right.get(i))) {
                throw new IllegalStateException("Firn and " + engine + " differ at cell " + i + " of " + sql + ": "
                        + left.stream().skip(i).limit(5).toList() + " against "
                        + right.stream().skip(i).limit(5).toList());
            }
        }
    }

    private static List<String> cells(List<String> rows) {
        return rows.stream().flatMap(row -> Stream.of(row.split("\\|", -1))).toList();
    }

    /** Engines give quotients to different lengths, so a number counts to the last digit of the shorter. */
    private static boolean same(String ours, String theirs) {
        if (!NUMBER.matcher(ours).matches() || !NUMBER.matcher(theirs).matches()) {
            return ours.equals(theirs);
        }
        BigDecimal left = new BigDecimal(ours);
        BigDecimal right = new BigDecimal(theirs);
        int scale = Math.min(left.scale(), right.scale());
        return left.setScale(scale, RoundingMode.HALF_UP).compareTo(right.setScale(scale, RoundingMode.HALF_UP)) == 0;
    }
}
