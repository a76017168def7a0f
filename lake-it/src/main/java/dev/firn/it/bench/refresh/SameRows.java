package dev.firn.it.bench.refresh;

import dev.firn.Session;
import dev.firn.api.Row;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;

/** Compares a dynamic table with a table that its query has just filled, allowing only what the query leaves open. */
record SameRows(Session session, String expected, String found) {
    private static final Pattern LIMITED = Pattern.compile("(?is)(.*)\\bORDER BY\\s+([\\w\\s,]+?)\\s+LIMIT\\s+\\d+");
    private static final double TOLERANCE = 1e-9;

    /** Among rows that tie under a LIMIT any will do: their sort keys must agree, and each must be a row of the query. */
    boolean holds(String query) {
        List<Types.NestedField> columns = session.table(expected).schema().columns();
        if (agreeIn(columns)) {
            return true;
        }
        Matcher limited = LIMITED.matcher(query);
        if (!limited.matches()) {
            return false;
        }
        List<String> words = List.of(limited.group(2).toLowerCase(Locale.ROOT).split("[\\s,]+"));
        return agreeIn(columns.stream()
                        .filter(column -> words.contains(column.name().toLowerCase(Locale.ROOT)))
                        .toList())
                && session.query("SELECT * FROM " + found + " EXCEPT SELECT * FROM (" + limited.group(1) + ")")
                        .toList()
                        .isEmpty();
    }

    /** A float depends on the order of its sum, so floats are added up, each weighted by the rest of its row. */
    private boolean agreeIn(List<Types.NestedField> columns) {
        List<Types.NestedField> all = session.table(expected).schema().columns();
        Map<Boolean, List<String>> byFloat = columns.stream()
                .collect(Collectors.partitioningBy(
                        column -> column.type().equals(Types.DoubleType.get()),
                        Collectors.mapping(column -> "$" + (all.indexOf(column) + 1), Collectors.toList())));
        String exact = Stream.concat(Stream.of("0"), byFloat.getOrDefault(false, List.of()).stream())
                .collect(Collectors.joining(", "));
        String digest = "SELECT COUNT(*), HASH_AGG(" + exact + ")"
                + byFloat.getOrDefault(true, List.of()).stream()
                        .map(column ->
                                ", COUNT(%1$s), SUM(%1$s * (1 + ABS(HASH(%2$s) %% 100)))".formatted(column, exact))
                        .collect(Collectors.joining());
        Row left = session.query(digest + " FROM " + expected).toList().get(0);
        Row right = session.query(digest + " FROM " + found).toList().get(0);
        return IntStream.range(0, left.values().size())
                .allMatch(i -> (left.get(i) instanceof Double one && right.get(i) instanceof Double other)
                        ? Math.abs(one - other) <= TOLERANCE * Math.abs(one)
                        : Objects.equals(left.get(i), right.get(i)));
    }
}
