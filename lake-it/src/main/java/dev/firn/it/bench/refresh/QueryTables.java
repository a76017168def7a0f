package dev.firn.it.bench.refresh;

import dev.firn.Session;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.RefreshAction;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The dynamic tables that keep a query's steps, and the plain tables into which the same steps are computed again.
 *
 * @param options what both kinds of table are created with
 */
record QueryTables(Session session, Query query, String options) {
    private String kept() {
        return "kept_" + query.name() + "_";
    }

    private String whole() {
        return "whole_" + query.name() + "_";
    }

    private IntStream steps() {
        return IntStream.rangeClosed(1, query.steps().size());
    }

    void recompute() {
        create("CREATE OR REPLACE TABLE ", whole(), "");
    }

    void build(String mode) {
        create("CREATE DYNAMIC TABLE ", kept(), " TARGET_LAG = DOWNSTREAM REFRESH_MODE = " + mode);
    }

    private void create(String verb, String tables, String own) {
        steps().forEach(step ->
                session.execute(verb + tables + step + own + options + " AS " + query.sql(step, tables)));
    }

    void refresh() {
        session.dynamicTable(kept() + query.steps().size()).refresh();
    }

    Stream<DynamicTable> dynamicTables() {
        return steps().mapToObj(step -> session.dynamicTable(kept() + step));
    }

    long rows() {
        return session.query("SELECT COUNT(*) FROM " + kept() + query.steps().size())
                .toList()
                .get(0)
                .getLong(0);
    }

    /** Returns the costliest action that the last refresh took for any step. */
    RefreshAction lastAction() {
        return dynamicTables()
                .map(DynamicTable::history)
                .map(history -> history.get(history.size() - 1).action())
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Fails unless each dynamic table has the rows of the last recompute. */
    void check() {
        steps().forEach(step -> {
            if (!new SameRows(session, whole() + step, kept() + step).holds(query.sql(step, whole()))) {
                throw new IllegalStateException(
                        "Wrong result: step " + step + " of " + query.name() + " differs from its query");
            }
        });
    }

    void drop() {
        for (int step = query.steps().size(); step > 0; step--) {
            session.execute("DROP DYNAMIC TABLE IF EXISTS " + kept() + step);
            session.execute("DROP TABLE IF EXISTS " + whole() + step);
        }
    }
}
