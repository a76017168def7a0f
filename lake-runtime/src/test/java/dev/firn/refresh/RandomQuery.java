package dev.firn.refresh;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query made of one of the {@link Shapes} and the queries below it. Where ties may fall either way, every way gives the
 * same rows, but for {@link Column#X}.
 *
 * @param text a table's name if there is no input; otherwise a query in both {@link Dialect}s, whose inputs are @0, @1 and
 *     so on
 */
record RandomQuery(String text, List<Column> columns, List<RandomQuery> inputs) {
    static RandomQuery table(String name, List<Column> columns) {
        return new RandomQuery(name, columns, List.of());
    }

    String sql(Dialect dialect) {
        if (inputs.isEmpty()) {
            return columns.stream().map(Column::name).collect(Collectors.joining(", ", "SELECT ", " FROM " + text));
        }
        String sql = text;
        List<String> computedOnce = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            RandomQuery input = inputs.get(i);
            if (input.inputs.isEmpty()) {
                sql = sql.replace("@" + i, input.text);
            } else if (dialect == Dialect.FIRN) {
                sql = sql.replace("@" + i, "(" + input.sql(dialect) + ")");
            } else {
                computedOnce.add("i" + i + " AS MATERIALIZED (" + input.sql(dialect) + ")");
                sql = sql.replace("@" + i, "i" + i);
            }
        }
        return computedOnce.isEmpty()
                ? dialect.of(sql)
                : "WITH " + String.join(", ", computedOnce) + " SELECT * FROM (" + dialect.of(sql) + ")";
    }

    boolean reads(String table) {
        return text.equals(table) || inputs.stream().anyMatch(input -> input.reads(table));
    }

    /** Returns queries with fewer operators. One may lack a column that is read above it. */
    Stream<RandomQuery> simpler() {
        return Stream.concat(
                inputs.stream(), IntStream.range(0, inputs.size()).boxed().flatMap(this::simplerAt));
    }

    private Stream<RandomQuery> simplerAt(int index) {
        RandomQuery old = inputs.get(index);
        return Stream.concat(Stream.of(table("a", Column.EXACT)), old.simpler())
                .filter(input -> !input.equals(old) && input.columns.containsAll(old.columns))
                .map(input -> {
                    List<RandomQuery> changed = new ArrayList<>(inputs);
                    changed.set(index, input);
                    return new RandomQuery(text, columns, changed);
                });
    }
}
