package dev.firn.it.bench.refresh;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes the changes that refreshes are timed after. Each round of a kind of change takes other rows. */
final class Changes {
    static final String APPENDED = "appended";
    static final String DIMENSION = "dimension";
    static final String SCATTERED = "scattered";

    /** In this order, the facts have no deletes until the last. */
    static final List<String> KINDS = List.of(APPENDED, DIMENSION, SCATTERED);

    private final Sources sources;
    private final Map<List<Dataset.Fact>, Long> lastKeys = new LinkedHashMap<>();
    private final List<Dataset.Fact> facts;
    private final long size;
    private final long copies;
    private final long orders;

    /**
     * Rounds of one kind of change, each of which is followed by a refresh.
     *
     * @param deletes whether it leaves deletes in the facts, which a recompute has to apply
     */
    record Series(String kind, boolean deletes, List<Consumer<Query>> rounds) {}

    /** A change is of 1,500 orders or rows, and of fewer below scale 1. */
    Changes(Sources sources, Dataset dataset, double scale) {
        this.sources = sources;
        this.facts = dataset.channels().stream().flatMap(List::stream).toList();
        this.size = Math.max(30, Math.round(1500 * Math.min(scale, 1)));
        this.copies = (long) Math.ceil(scale);
        dataset.channels().forEach(channel -> lastKeys.put(channel, sources.lastKey(channel)));
        this.orders = dataset.channels().stream()
                .map(channel -> channel.get(0))
                .mapToLong(fact -> sources.number("SELECT COUNT(DISTINCT " + fact.key() + ") FROM " + fact.table()))
                .sum();
    }

    List<Dataset.Fact> facts() {
        return facts;
    }

    /** Makes the changes of some kinds to the facts, one after another, and returns how to make them happen again. */
    List<Series> make(List<String> kinds, int rounds) {
        sources.follow(facts);
        List<Series> all = new ArrayList<>();
        for (String kind : KINDS.stream().filter(kinds::contains).toList()) {
            List<Consumer<Query>> each = new ArrayList<>();
            for (int i = 0; i < rounds; i++) {
                int round = i;
                each.add(
                        switch (kind) {
                            case APPENDED -> made(append(round));
                            case SCATTERED -> made(scatter(round));
                            default -> query -> query.dimension().ifPresent(column -> updateDimension(column, round));
                        });
            }
            all.add(new Series(kind, kind.equals(SCATTERED), each));
        }
        return all;
    }

    /** Runs statements on the facts, and returns what brings a query's tables to the version that they leave. */
    Consumer<Query> made(List<String> statements) {
        statements.forEach(sources.session()::execute);
        Sources.Version version =
                sources.note(facts.stream().map(Dataset.Fact::table).toList());
        return query -> sources.moveTo(version, query::reads);
    }

    /** New orders are a sample of the first copy again, under numbers after the last, so they have the usual dates. */
    List<String> append(int round) {
        long step = (orders / copies / size) | 1;
        List<String> statements = new ArrayList<>();
        lastKeys.forEach((channel, last) -> {
            long keys = last / copies;
            long first = last + 1 + round * (keys / step + 1);
            channel.forEach(fact -> statements.add(fact.copy(
                    "%1$s <= %2$s AND %1$s %% %3$s = %4$s".formatted(fact.key(), keys, step, round % step),
                    "FLOOR(%s / %s) + %s".formatted(fact.key(), step, first))));
        });
        return statements;
    }

    /** Deletes half as many orders and updates as many others, evenly spread. The step is odd, as TPC-H's keys have gaps. */
    List<String> scatter(int round) {
        long step = (2 * orders / size) | 1;
        List<String> statements = new ArrayList<>();
        for (Dataset.Fact fact : facts) {
            String where = " WHERE " + fact.key() + " % " + step + " = ";
            statements.add("DELETE FROM " + fact.table() + where + (step * (round + 1) / 97 + round) % step);
            if (!fact.update().isEmpty()) {
                statements.add("UPDATE " + fact.table() + " SET " + fact.update() + where
                        + (step * (round + 49) / 97 + round) % step);
            }
        }
        return statements;
    }

    /** Gives evenly spread rows the value of a row a little further on, which keeps the column's distribution. */
    void updateDimension(String column, int round) {
        String table = column.substring(0, column.indexOf('.'));
        String key = sources.session().table(table).schema().columns().get(0).name();
        long step = Math.max(2, sources.number("SELECT COUNT(*) FROM " + table) / size);
        sources.session()
                .execute(
                        "UPDATE %1$s t SET %2$s = s.%2$s FROM %1$s s WHERE s.%3$s = t.%3$s + 3 AND t.%3$s %% %4$s = %5$s AND t.%3$s <= %6$s"
                                .formatted(
                                        table,
                                        column.substring(table.length() + 1),
                                        key,
                                        step,
                                        round % step,
                                        step * size));
        sources.note(List.of(table));
    }
}
