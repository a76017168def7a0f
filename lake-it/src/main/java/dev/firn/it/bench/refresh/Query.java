package dev.firn.it.bench.refresh;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a user keeps up to date: one query, or a chain in which later queries read the earlier as step1, step2 and so on.
 *
 * @param dimension a column that it reads of a dimension, as {@code table.column}
 */
record Query(String name, Optional<String> dimension, List<String> steps) {
    static Query of(String name, String sql) {
        return new Query(name, Optional.empty(), List.of(sql));
    }

    /** Returns the query of a step, counted from 1, where the tables of the chain have this name and their step's number. */
    String sql(int step, String tables) {
        return steps.get(step - 1).replaceAll("\\bstep(\\d)", tables + "$1");
    }

    boolean reads(String table) {
        Pattern name = Pattern.compile("\\b" + table + "\\b");
        return steps.stream().anyMatch(sql -> name.matcher(sql).find());
    }
}
