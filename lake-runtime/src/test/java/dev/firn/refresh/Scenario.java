package dev.firn.refresh;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Dynamic tables D0, D1 and so on, each of which may read those before it, and what then happens to the tables A and B.
 *
 * @param steps statements; after {@link #REFRESH} every table is refreshed and compared with SQLite's view of that name
 */
record Scenario(int formatVersion, String writeMode, List<RandomQuery> queries, List<Step> steps) {
    static final Step REFRESH = new Step("REFRESH", "");

    /** A change, as each engine spells it. SQLite has nothing to do for compaction. */
    record Step(String firn, String sqlite) {}

    /** Returns what went wrong first, if anything did, in an empty lakehouse whose dynamic tables refresh on a warehouse. */
    Optional<String> failure(Lakehouse lake, String warehouse) throws SQLException {
        try (Session firn = lake.session();
                Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement oracle = sqlite.createStatement()) {
            create(firn, oracle, warehouse);
            for (Step step : steps) {
                if (step.equals(REFRESH)) {
                    Optional<String> failure = refreshAndCompare(firn, oracle);
                    if (failure.isPresent()) {
                        return failure;
                    }
                } else {
                    firn.execute(step.firn());
                    oracle.executeUpdate(step.sqlite());
                }
            }
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e + (e.getCause() == null ? "" : "\n" + e.getCause()));
        }
    }

    private void create(Session firn, Statement oracle, String warehouse) throws SQLException {
        String options = " ICEBERG_VERSION = " + formatVersion;
        for (String table : List.of("a", "b")) {
            firn.execute("CREATE TABLE " + table + " (k INT, v INT)" + options + writeMode);
            oracle.execute("CREATE TABLE " + table + " (k INT, v INT)");
        }
        for (int i = 0; i < queries.size(); i++) {
            firn.execute("CREATE DYNAMIC TABLE d" + i + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL"
                    + " INITIALIZE = ON_SCHEDULE WAREHOUSE = " + warehouse + options + " AS "
                    + queries.get(i).firn());
            oracle.execute("CREATE VIEW d" + i + " AS " + queries.get(i).sqlite());
        }
    }

    private Optional<String> refreshAndCompare(Session firn, Statement oracle) throws SQLException {
        List<String> tables =
                IntStream.range(0, queries.size()).mapToObj(i -> "d" + i).toList();
        firn.execute("ALTER DYNAMIC TABLE " + String.join(", ", tables) + " REFRESH");
        for (String table : tables) {
            List<String> found = firn.query("SELECT k, v FROM " + table).toList().stream()
                    .map(Row::toString)
                    .sorted()
                    .toList();
            List<String> expected = rows(oracle, "SELECT k, v FROM " + table);
            if (!found.equals(expected)) {
                return Optional.of(table + " holds " + found + ", not " + expected);
            }
        }
        return firn
                .query("SELECT name, reinit_reason FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY("
                        + "RESULT_LIMIT => " + tables.size()
                        + ")) WHERE refresh_action NOT IN ('INCREMENTAL', 'NO_DATA')")
                .toList()
                .stream()
                .findFirst()
                .map(row -> "not incremental: " + row);
    }

    private static List<String> rows(Statement oracle, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = oracle.executeQuery(sql)) {
            while (result.next()) {
                rows.add(Objects.toString(result.getString(1), "NULL") + "|"
                        + Objects.toString(result.getString(2), "NULL"));
            }
        }
        return rows.stream().sorted().toList();
    }

    /** Returns some of the tables, which must not read the others, up to a number of refreshes. They are not compacted. */
    Scenario part(IntPredicate tables, int refreshes) {
        List<Step> kept = new ArrayList<>();
        for (Step step : steps) {
            if (Collections.frequency(kept, REFRESH) < refreshes && !step.firn().startsWith("ALTER DYNAMIC")) {
                kept.add(step);
            }
        }
        return new Scenario(
                formatVersion,
                writeMode,
                IntStream.range(0, queries.size())
                        .filter(tables)
                        .mapToObj(queries::get)
                        .toList(),
                kept);
    }

    /** Returns the scenarios that are one step smaller, the boldest first. */
    Stream<Scenario> smaller() {
        RandomQuery plain = RandomQuery.table("a");
        Stream<Scenario> fewerQueries = IntStream.range(0, queries.size())
                .boxed()
                .flatMap(i -> Stream.concat(Stream.of(plain), queries.get(i).simpler())
                        .filter(query -> !query.equals(queries.get(i)))
                        .map(query -> {
                            List<RandomQuery> changed = new ArrayList<>(queries);
                            changed.set(i, query);
                            return new Scenario(formatVersion, writeMode, changed, steps);
                        }));
        Stream<Scenario> fewerSteps = IntStream.iterate(steps.size() / 2, size -> size > 0, size -> size / 2)
                .boxed()
                .flatMap(size -> IntStream.iterate(steps.size() - size, from -> from >= 0, from -> from - size)
                        .mapToObj(from -> {
                            List<Step> kept = new ArrayList<>(steps);
                            kept.subList(from, from + size).clear();
                            return new Scenario(formatVersion, writeMode, queries, kept);
                        }));
        return Stream.concat(fewerQueries, fewerSteps);
    }

    @Override
    public String toString() {
        return Stream.of(
                        Stream.of("Format " + formatVersion + writeMode),
                        IntStream.range(0, queries.size())
                                .mapToObj(i -> "d" + i + ": " + queries.get(i).firn()),
                        steps.stream().map(Step::firn))
                .flatMap(lines -> lines)
                .collect(Collectors.joining("\n"));
    }
}
