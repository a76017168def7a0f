package dev.firn.refresh;

import static dev.firn.refresh.Column.J;
import static dev.firn.refresh.Column.K;
import static dev.firn.refresh.Column.R;
import static dev.firn.refresh.Column.V;
import static dev.firn.refresh.Column.X;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One operator as it is drawn. Its inputs have the aliases x, y, z, u and w, and each is drawn at its first use. */
final class QueryDraft {
    static final String ALIASES = "xyzuw";

    final Random random;

    /** The select list. */
    final Map<Column, String> select = new EnumMap<>(Column.class);

    private final Supplier<RandomQuery> source;
    private final List<RandomQuery> inputs = new ArrayList<>();

    QueryDraft(Random random, Supplier<RandomQuery> source) {
        this.random = random;
        this.source = source;
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <E> E pick(List<E> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    List<Column> columns(String alias) {
        while (inputs.size() <= ALIASES.indexOf(alias)) {
            inputs.add(source.get());
        }
        return inputs.get(ALIASES.indexOf(alias)).columns();
    }

    /** Makes the second input the same query as the first. */
    void readTwice() {
        columns("x");
        inputs.add(inputs.get(0));
    }

    /** Returns the columns that can be keys in all of some inputs, in a random order. There is at least one. */
    List<Column> keys(String... aliases) {
        List<Column> keys = new ArrayList<>(Column.EXACT);
        for (String alias : aliases) {
            keys.retainAll(columns(alias));
        }
        Collections.shuffle(keys, random);
        return keys;
    }

    Column key(String... aliases) {
        return keys(aliases).get(0);
    }

    /** Returns one key or two. */
    List<Column> someKeys(String... aliases) {
        return keys(aliases).stream().limit(oneIn(3) ? 2 : 1).toList();
    }

    /** Returns a key that both engines compare alike by {@code <}. */
    Column orderedKey(String... aliases) {
        return keys(aliases).stream().filter(key -> key != J).findFirst().orElseThrow();
    }

    String integer(String alias) {
        return (columns(alias).contains(V) && oneIn(2) ? V : K).of(alias);
    }

    String condition(String alias) {
        return key(alias).condition(alias, random);
    }

    /** Returns a condition that equates keys of two inputs. */
    String match(String left, String right) {
        Column key = key(left, right);
        return switch (random.nextInt(8)) {
            case 0 -> key.of(left) + " IS NOT DISTINCT FROM " + key.of(right);
            case 1 -> key.expression(left) + " = " + (oneIn(2) ? key.of(right) : key.expression(right));
            case 2 -> integer(left) + " = " + integer(right);
            default -> equal(someKeys(left, right), left, right);
        };
    }

    static String equal(List<Column> keys, String left, String right) {
        return keys.stream().map(key -> key.of(left) + " = " + key.of(right)).collect(Collectors.joining(" AND "));
    }

    String comparison(String left, String right) {
        Column key = orderedKey(left, right);
        return key.of(left) + pick(" < ", " >= ", " <> ") + key.of(right);
    }

    String order(String alias, Collection<Column> keys) {
        return keys.stream()
                .distinct()
                .map(key -> key.sortKey(alias) + pick("", " DESC") + pick(" NULLS FIRST", " NULLS LAST"))
                .collect(Collectors.joining(", "));
    }

    /** Selects K and most other columns, each from one of some inputs. */
    QueryDraft pass(String... aliases) {
        for (Column column : Column.values()) {
            List<String> owners = List.of(aliases).stream()
                    .filter(alias -> columns(alias).contains(column))
                    .toList();
            if (!owners.isEmpty() && (column == K || !oneIn(3))) {
                select.put(column, column.of(pick(owners)));
            }
        }
        return this;
    }

    /** Selects columns of the first input, and returns the exact ones in a random order: how rows tie on them never shows. */
    List<Column> passExact() {
        pass("x").select.remove(R);
        if (oneIn(3)) {
            select.put(X, key("x").of("x"));
        }
        return keys("x").stream().filter(select::containsKey).toList();
    }

    QueryDraft with(Column column, String value) {
        select.put(column, value);
        return this;
    }

    String selectList() {
        return select.entrySet().stream()
                .map(item -> item.getValue() + " AS " + item.getKey())
                .collect(Collectors.joining(", "));
    }

    /** Returns the select list and what follows it. */
    String from(String clauses) {
        return "SELECT " + selectList() + " FROM " + clauses;
    }

    RandomQuery query(String text) {
        while (text.contains("@" + inputs.size())) {
            inputs.add(source.get());
        }
        return new RandomQuery(text, List.copyOf(select.keySet()), List.copyOf(inputs));
    }
}
