package dev.firn.it;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a table should hold. Its first column, K, stays; the others come and go. All are whole numbers. */
record ModelTable(List<String> columns, List<List<Long>> rows) {
    static final ModelTable NEW = new ModelTable(List.of("k", "a", "b"), List.of());

    ModelTable plus(List<List<Long>> more) {
        return new ModelTable(
                columns, Stream.concat(rows.stream(), more.stream()).toList());
    }

    ModelTable without(Predicate<List<Long>> test) {
        return new ModelTable(columns, rows.stream().filter(test.negate()).toList());
    }

    ModelTable updated(Predicate<List<Long>> test, Consumer<List<Long>> change) {
        return new ModelTable(
                columns,
                rows.stream()
                        .map(row -> test.test(row) ? edited(row, change) : row)
                        .toList());
    }

    ModelTable withColumn(String name, Long initial) {
        return new ModelTable(
                edited(columns, names -> names.add(name)), updated(row -> true, row -> row.add(initial)).rows);
    }

    ModelTable withoutColumn(int column) {
        return new ModelTable(
                edited(columns, names -> names.remove(column)), updated(row -> true, row -> row.remove(column)).rows);
    }

    ModelTable renamed(int column, String name) {
        return new ModelTable(edited(columns, names -> names.set(column, name)), rows);
    }

    /** Returns the rows as text, sorted. */
    List<String> lines() {
        return rows.stream().map(ModelTable::line).sorted().toList();
    }

    static String line(List<?> values) {
        return values.stream()
                .map(value -> value == null ? "NULL" : value.toString())
                .collect(Collectors.joining("|"));
    }

    private static <T> List<T> edited(List<T> list, Consumer<List<T>> change) {
        List<T> copy = new ArrayList<>(list);
        change.accept(copy);
        return copy;
    }
}
