package dev.firn.slt;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The rows of a query as a script spells them, with the JDBC type of each column. */
record Result(List<String> rows, List<Integer> types) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    /** Reads the columns with these labels, or all of them if none is given. */
    static Result read(ResultSet result, List<String> labels) throws SQLException {
        List<Integer> columns = new ArrayList<>();
        for (String label : labels) {
            columns.add(result.findColumn(label));
        }
        if (labels.isEmpty()) {
            IntStream.rangeClosed(1, result.getMetaData().getColumnCount()).forEach(columns::add);
        }
        List<Integer> types = new ArrayList<>();
        for (int column : columns) {
            types.add(result.getMetaData().getColumnType(column));
        }
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            List<String> cells = new ArrayList<>();
            for (int column : columns) {
                String text = result.getString(column);
                cells.add(text == null ? "NULL" : text.isEmpty() ? "(empty)" : text);
            }
            rows.add(String.join("|", cells));
        }
        return new Result(rows, types);
    }

    boolean matches(List<String> expected, boolean anyOrder) {
        List<String> unmatched = new ArrayList<>(rows);
        for (String want : expected) {
            int found = IntStream.range(0, anyOrder ? unmatched.size() : Math.min(1, unmatched.size()))
                    .filter(i -> sameRow(want, unmatched.get(i)))
                    .findFirst()
                    .orElse(-1);
            if (found < 0) {
                return false;
            }
            unmatched.remove(found);
        }
        return unmatched.isEmpty();
    }

    private boolean sameRow(String expected, String actual) {
        String[] want = expected.split("\\|", -1);
        String[] got = actual.split("\\|", -1);
        if (want.length != types.size() || got.length != types.size()) {
            return expected.equals(actual);
        }
        return IntStream.range(0, want.length).allMatch(i -> sameCell(want[i], got[i], types.get(i)));
    }

    /** Exact numbers compare by value, floats to nine digits, and text letter by letter. */
    private static boolean sameCell(String want, String got, int type) {
        if (type == Types.VARCHAR
                || !NUMBER.matcher(want).matches()
                || !NUMBER.matcher(got).matches()) {
            return want.equals(got);
        }
        if (type == Types.DOUBLE) {
            double target = Double.parseDouble(want);
            return Math.abs(target - Double.parseDouble(got)) <= 1e-9 * Math.abs(target);
        }
        return new BigDecimal(want).compareTo(new BigDecimal(got)) == 0;
    }
}
