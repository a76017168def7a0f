package dev.firn.refresh;

import static dev.firn.refresh.Dialect.either;

import dev.firn.dynamic.internal.delta.SizeThreshold;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Draws what happens around the dynamic tables D0, D1 and so on. Their sources A, B and C hold a few rows of every {@link
 * Column}, with NULLs, duplicates and skew, and a NOTE that few queries read. P and Q always agree on an ERA, and EPOCH tells when it all began.
 */
final class Events {
    static final List<String> SOURCES = List.of("a", "b", "c");
    static final Step REFRESH = new Step(Step.Kind.REFRESH, "", "", "");

    private static final String REPLACED = "was replaced";

    private record Tag(String table, int number) {}

    private final Random random;
    private final int tables;
    private final List<Step> steps = new ArrayList<>();
    private final List<Tag> tags = new ArrayList<>();

    /** Why a dynamic table that is rolled back may not find the source snapshots that its rows came from. */
    private final Set<String> losses = new TreeSet<>();

    private Events(Random random, int tables) {
        this.random = random;
        this.tables = tables;
    }

    /** Returns the statements that create the sources. */
    static List<Step> setUp(Random random) {
        List<Step> steps = new ArrayList<>(List.of(threshold(random), Step.inFirn("CREATE SCHEMA s", "")));
        String columns = Column.EXACT.stream().map(Column::definition).collect(Collectors.joining(", "));
        for (String table : SOURCES) {
            String layout = random.nextInt(3) > 0
                    ? ""
                    : pick(random, List.of(" PARTITION BY (BUCKET(2, K))", " CLUSTER BY (S)", " CLUSTER BY (T, K)"));
            steps.add(Step.both("CREATE TABLE " + table + " (" + columns + ", note VARCHAR)"
                    + either(options(random) + layout, "")));
        }
        steps.add(Step.both("CREATE TABLE p (K INT, era INT); INSERT INTO p VALUES (0, 0), (1, 0), (2, 0), (NULL, 0);"
                + " CREATE TABLE q AS SELECT * FROM p"));
        steps.add(Step.both("CREATE TABLE epoch AS SELECT " + either("CURRENT_TIMESTAMP AS began", "0 AS days")));
        return steps;
    }

    /** With 0 all state is kept. With 1 most is declined, but rows are looked up. Inputs grow past 25, and shrink again. */
    private static Step threshold(Random random) {
        long rows = pick(random, List.of(0L, 0L, 0L, 1L, 25L, new SizeThreshold().rows()));
        return new Step(Step.Kind.THRESHOLD, "", String.valueOf(rows), "");
    }

    static String options(Random random) {
        return " ICEBERG_VERSION = " + (2 + random.nextInt(2))
                + (random.nextInt(4) == 0 ? " ICEBERG_MERGE_ON_READ_BEHAVIOR = 'DISABLED'" : "");
    }

    /**
     * Returns the first rows and their refresh, and then changes with a number of refreshes.
     *
     * @param tables how many dynamic tables the events other than changes of rows pick from; with none, none happens
     */
    static List<Step> draw(Random random, int tables, int refreshes) {
        Events events = new Events(random, tables);
        SOURCES.forEach(table -> events.both("INSERT INTO " + table + events.rows(6 + random.nextInt(8))));
        events.steps.add(REFRESH);
        for (int i = 0; i < refreshes; i++) {
            events.untilRefresh(i == 0 || (tables > 0 && random.nextInt(4) == 0));
        }
        return events.steps;
    }

    private void untilRefresh(boolean appendOnly) {
        int first = random.nextInt(SOURCES.size());
        for (int changes = tables == 0 ? 6 : 2 + random.nextInt(4); changes > 0; changes--) {
            String table = SOURCES.get((first + changes) % SOURCES.size());
            both(appendOnly ? "INSERT INTO " + table + rows(1 + random.nextInt(3)) : change(table));
            if (tables > 0 && random.nextInt(4) == 0) {
                event(pick(random, SOURCES), "d" + random.nextInt(tables));
            }
        }
        if (tables > 0 && random.nextInt(8) == 0) {
            String call = random.nextInt(4) == 0
                    ? "any " + (1 + random.nextInt(30 * tables))
                    : "write " + (1 + random.nextInt(5 * tables));
            steps.add(new Step(Step.Kind.KILL, "", call, ""));
            if (random.nextBoolean()) {
                both(change(pick(random, SOURCES)));
            }
        }
        if (tables > 0 && random.nextInt(6) == 0) {
            String table = "d" + random.nextInt(tables);
            inFirn(alter(table) + " REFRESH FULL", "^" + table + ":.*was asked for");
        }
        steps.add(REFRESH);
    }

    private String change(String table) {
        String where = " WHERE " + column().condition(table, random)
                + (random.nextInt(4) > 0 ? "" : " AND " + column().condition(table, random));
        Column column = column();
        return switch (random.nextInt(22)) {
            case 0, 1, 2, 3 -> "DELETE FROM " + table + where;
            case 4, 5, 6, 7, 8 -> "UPDATE " + table + " SET " + column + " = " + column.valueOrNull(random) + where;
            case 9 -> "UPDATE " + table + " SET note = '" + random.nextInt(4) + "'" + where;
            case 10, 11 -> merge(table, column == Column.K ? Column.V : column);
            case 12 -> "UPDATE p SET era = era + 1; UPDATE q SET era = era + 1";
            case 13 ->
                "INSERT INTO b (K, note) VALUES (1, 'x'), (2, '2'); "
                        + (random.nextBoolean() ? "DELETE FROM b" : "UPDATE b SET note = '3'") + " WHERE note = 'x'";
            case 14 -> either("INSERT OVERWRITE", "DELETE FROM " + table + "; INSERT") + " INTO " + table + rows(8);
            case 15 ->
                random.nextInt(3) == 0
                        ? either("TRUNCATE TABLE ", "DELETE FROM ") + table
                        : "INSERT INTO " + table + " SELECT * FROM " + table + where + " AND K = 1 AND V = 2";
            // MIN, MAX, LIMIT and the first rows of a key lose what they have stored.
            case 16, 17 ->
                "DELETE FROM %s WHERE %s = (SELECT %s(%2$s) FROM %1$s)"
                        .formatted(table, column == Column.J ? Column.K : column, pick(random, List.of("MIN", "MAX")));
            default -> "INSERT INTO " + table + rows(2 + random.nextInt(5));
        };
    }

    private String merge(String table, Column column) {
        Object[] parts = {table, Column.K.value(random), column, column.valueOrNull(random)};
        return either(
                ("MERGE INTO %s USING (SELECT %s AS id) m ON K = id WHEN MATCHED AND V = 0 THEN DELETE"
                                + " WHEN MATCHED THEN UPDATE SET %s = %s WHEN NOT MATCHED THEN INSERT (K, %3$s) VALUES (id, %4$s)")
                        .formatted(parts),
                ("INSERT INTO %s (K, %3$s, note) SELECT %2$s, %4$s, 'new' WHERE NOT EXISTS (SELECT 1 FROM %1$s WHERE K = %2$s);"
                                + " DELETE FROM %1$s WHERE K = %2$s AND V = 0 AND note IS NOT 'new';"
                                + " UPDATE %1$s SET %3$s = %4$s, note = NULLIF(note, 'new') WHERE K = %2$s")
                        .formatted(parts));
    }

    private String rows(int count) {
        List<String> rows = new ArrayList<>();
        while (rows.size() < count) {
            rows.add(
                    !rows.isEmpty() && random.nextInt(8) == 0
                            ? pick(random, rows)
                            : Column.EXACT.stream()
                                    .map(column -> column.valueOrNull(random))
                                    .collect(Collectors.joining(", ", " SELECT ", ", '1'")));
        }
        return String.join(" UNION ALL", rows);
    }

    private void event(String source, String dynamic) {
        String any = random.nextBoolean() ? source : dynamic;
        switch (random.nextInt(18)) {
            case 0, 1 -> inFirn(alter(any) + " " + pick(random, List.of("COMPACT", "COMPACT", "MAINTAIN")), "");
            case 2 -> inFirn("ALTER ACCOUNT COMPACT", "");
            case 3 -> expire();
            case 4 ->
                inFirn(
                        "DROP %1$s; UNDROP %1$s".formatted(random.nextInt(4) == 0 ? "SCHEMA s" : named(any))
                                + "; USE SCHEMA s",
                        "");
            case 5 -> replaceByClone(random.nextInt(4) == 0 ? source : dynamic);
            case 6 -> {
                inFirn("CREATE SCHEMA twin CLONE s; DROP SCHEMA s; ALTER SCHEMA twin RENAME TO s; USE SCHEMA s", "");
                tags.clear();
                losses.add(REPLACED);
            }
            case 7 -> steps.add(threshold(random));
            case 8 -> waitThen(6, "");
            case 9 -> transaction(source);
            case 10 -> inFirn(alter(source) + " UPGRADE TO ICEBERG VERSION 3", "");
            default -> tagOrGoBack(any);
        }
    }

    /** Time passes until nothing but tags and readers keeps a snapshot, and then until unused files are deleted. */
    private void expire() {
        waitThen(9, "ALTER ACCOUNT EXPIRE SNAPSHOTS; ALTER ACCOUNT REMOVE ORPHAN FILES");
        waitThen(2, "ALTER ACCOUNT REMOVE ORPHAN FILES");
    }

    private void waitThen(int days, String statements) {
        steps.add(new Step(Step.Kind.WAIT, statements, String.valueOf(days), "UPDATE epoch SET days = days + " + days));
        losses.add("is gone");
    }

    private void transaction(String table) {
        String changes = change(table) + "; " + change(table) + "; " + change(pick(random, SOURCES));
        both("BEGIN; " + changes + (random.nextInt(4) == 0 ? "; ROLLBACK" : "; COMMIT"));
    }

    /** The tables that read the original start again. The clone of a dynamic table must not. */
    private void replaceByClone(String table) {
        String statements = "CREATE %1$s_twin CLONE %2$s; DROP %1$s; ALTER %1$s_twin RENAME TO %2$s";
        inFirn(statements.formatted(named(table), table), "^(?!" + table + ":).*" + REPLACED);
        tags.removeIf(tag -> tag.table().equals(table));
        losses.add(REPLACED);
    }

    private void tagOrGoBack(String table) {
        if (tags.isEmpty() || random.nextInt(3) == 0) {
            Tag tag = new Tag(table, steps.size());
            tags.add(tag);
            both(either(
                    alter(table) + " CREATE TAG 't" + tag.number() + "'",
                    SOURCES.contains(table) ? "CREATE TABLE t" + tag.number() + " AS SELECT * FROM " + table : ""));
            return;
        }
        Tag tag = pick(random, tags);
        String rollback = alter(tag.table()) + " ROLLBACK TO AT(VERSION_TAG => 't" + tag.number() + "')";
        if (SOURCES.contains(tag.table())) {
            both(either(
                    rollback,
                    "DELETE FROM %1$s; INSERT INTO %1$s SELECT * FROM t%2$s".formatted(tag.table(), tag.number())));
        } else {
            inFirn(rollback, losses.isEmpty() ? "" : "^" + tag.table() + ":.*(" + String.join("|", losses) + ")");
        }
    }

    private static String named(String table) {
        return (SOURCES.contains(table) ? "TABLE " : "DYNAMIC TABLE ") + table;
    }

    private static String alter(String table) {
        return "ALTER " + named(table);
    }

    private Column column() {
        return pick(random, Column.EXACT);
    }

    private void both(String statements) {
        steps.add(Step.both(statements));
    }

    private void inFirn(String statements, String reason) {
        steps.add(Step.inFirn(statements, reason));
    }

    static <E> E pick(Random random, List<E> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
