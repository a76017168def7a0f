package dev.firn.refresh;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** Rows of either engine, in a form in which they can be compared. Only {@link Column#R} may differ, by rounding. */
final class Bag {
    private static final double TOLERANCE = 1e-6;
    private static final int SHOWN = 8;

    private record Entry(String exact, double rounded) {
        boolean matches(Entry other) {
            return exact.equals(other.exact)
                    && (Double.compare(rounded, other.rounded) == 0
                            || Math.abs(rounded - other.rounded) <= TOLERANCE * Math.max(1, Math.abs(rounded)));
        }

        @Override
        public String toString() {
            return exact + (rounded == 0 ? "" : " R=" + rounded);
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    void add(List<String> names, IntFunction<Object> values, Dialect from) {
        StringJoiner exact = new StringJoiner(" ");
        double rounded = 0;
        for (int i = 0; i < names.size(); i++) {
            Column column = Column.valueOf(names.get(i));
            String text = column.text(values.apply(i), from);
            if (column == Column.R && values.apply(i) != null) {
                rounded = Double.parseDouble(text);
            } else {
                exact.add(column + "=" + text);
            }
        }
        entries.add(new Entry(exact.toString(), rounded));
    }

    /** Says how these rows differ from the right ones, if they do. */
    Optional<String> differenceFrom(Bag right) {
        List<Entry> missing = new ArrayList<>(right.entries);
        List<Entry> extra = new ArrayList<>();
        missing.sort(Comparator.comparingDouble(Entry::rounded));
        entries.stream()
                .sorted(Comparator.comparingDouble(Entry::rounded))
                .forEach(entry -> missing.stream()
                        .filter(entry::matches)
                        .findFirst()
                        .ifPresentOrElse(missing::remove, () -> extra.add(entry)));
        return missing.isEmpty() && extra.isEmpty()
                ? Optional.empty()
                : Optional.of("of " + right.entries.size() + " rows it lacks " + some(missing) + ", and has "
                        + some(extra) + " too many");
    }

    private static String some(List<Entry> rows) {
        return rows.size() + " " + rows.subList(0, Math.min(rows.size(), SHOWN));
    }
}
