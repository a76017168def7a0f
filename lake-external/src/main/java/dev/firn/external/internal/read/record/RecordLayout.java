package dev.firn.external.internal.read.record;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.external.LoadOptions.Match;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a load expects of each record. The n-th part of a record is the value for the n-th of these columns: text from a
 * delimited file, and otherwise a VARIANT.
 *
 * @param columns none to take records as they are
 */
public record RecordLayout(List<Field> columns, Match match) {
    public static final RecordLayout FREE = new RecordLayout(List.of(), Match.NONE);

    /**
     * Returns for each column the index of its name among a file's, or -1; or -2 if several have it.
     *
     * @param loosely whether padding, and the way that words are joined, make no difference
     */
    public int[] find(List<String> names, boolean loosely) {
        UnaryOperator<String> key = match == Match.CASE_SENSITIVE
                ? name -> name
                : loosely ? HeaderNames::loose : name -> name.toUpperCase(Locale.ROOT);
        Map<String, Integer> exact = new HashMap<>();
        Map<String, Integer> near = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            exact.merge(names.get(i), i, (first, second) -> -2);
            near.merge(key.apply(names.get(i)), i, (first, second) -> -2);
        }
        Set<Integer> taken = columns.stream()
                .map(column -> exact.getOrDefault(column.name(), -1))
                .filter(index -> index >= 0)
                .collect(Collectors.toSet());
        return columns.stream()
                .mapToInt(column -> {
                    int similar = near.getOrDefault(key.apply(column.name()), -1);
                    return exact.getOrDefault(column.name(), taken.contains(similar) ? -1 : similar);
                })
                .toArray();
    }

    /** Returns the warnings about columns that only the file has, and that only the table has. */
    public static List<String> mismatch(List<String> unmatched, List<String> missing) {
        List<String> warnings = new ArrayList<>();
        if (!unmatched.isEmpty()) {
            warnings.add("The table has no column for " + HeaderNames.listed(unmatched) + ", which was left out.");
        }
        if (!missing.isEmpty()) {
            warnings.add("The file has no column for " + HeaderNames.listed(missing) + ", which is NULL.");
        }
        return warnings;
    }

    /** Returns the complaint about a column for which {@link #find} gave -2, if there is one. */
    public Optional<String> ambiguity(int[] found) {
        return IntStream.range(0, found.length)
                .filter(i -> found[i] == -2)
                .mapToObj(i ->
                        "several columns match " + Name.quote(columns.get(i).name()))
                .findFirst();
    }
}
