package dev.firn.refresh;

import dev.firn.refresh.Scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random queries under random changes, with NULLs, duplicates and skew. */
final class Scenarios {
    static final int TABLES = 4;
    private static final int REFRESHES = 5;

    /** How often a nested scenario refreshes and compares a table. */
    static final int ROUNDS = TABLES * REFRESHES;

    private Scenarios() {}

    static Scenario everyOperator(long seed) {
        return new Scenario(2, "", RandomQuery.everyOperator(), steps(new Random(seed), 2));
    }

    /** Returns nested operators, in a chain of tables. */
    static Scenario nested(long seed) {
        Random random = new Random(seed);
        List<String> tables = new ArrayList<>(List.of("a", "b", "a", "b"));
        List<RandomQuery> queries = new ArrayList<>();
        while (queries.size() < TABLES) {
            queries.add(RandomQuery.of(random, 3 - queries.size() % 3, tables));
            tables.add("d" + (queries.size() - 1));
        }
        String writeMode = seed % 3 == 0 ? " ICEBERG_MERGE_ON_READ_BEHAVIOR = 'DISABLED'" : "";
        return new Scenario(2 + (int) (seed % 2), writeMode, queries, steps(random, REFRESHES));
    }

    /** The first refresh initialises, and is not counted. */
    private static List<Step> steps(Random random, int refreshes) {
        List<Step> steps = new ArrayList<>(List.of(insert(random, "a"), insert(random, "b"), Scenario.REFRESH));
        for (int i = 0; i < refreshes; i++) {
            boolean appendOnly = i == 0 || random.nextInt(4) == 0;
            for (int changes = 2 + random.nextInt(3); changes > 0; changes--) {
                String table = random.nextBoolean() ? "a" : "b";
                steps.add(appendOnly ? insert(random, table) : change(random, table));
                if (random.nextInt(6) == 0) {
                    String compacted =
                            random.nextBoolean() ? "TABLE " + table : "DYNAMIC TABLE d" + random.nextInt(TABLES);
                    steps.add(new Step("ALTER " + compacted + " COMPACT", ""));
                }
            }
            steps.add(Scenario.REFRESH);
        }
        return steps;
    }

    private static Step change(Random random, String table) {
        String column = random.nextBoolean() ? "k" : "v";
        String where = " WHERE " + column + (random.nextInt(4) == 0 ? " IS NULL" : " = " + random.nextInt(5));
        return switch (random.nextInt(7)) {
            case 0, 1 -> both("DELETE FROM " + table + (random.nextInt(8) == 0 ? "" : where));
            case 2, 3 ->
                both("UPDATE " + table + " SET " + (random.nextBoolean() ? "k" : "v") + " = " + value(random) + where);
            case 4 -> merge(table, random.nextInt(5), value(random));
            default -> insert(random, table);
        };
    }

    private static Step merge(String table, int key, String value) {
        return new Step(
                ("MERGE INTO %s t USING (SELECT %s AS k) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = %s"
                                + " WHEN NOT MATCHED THEN INSERT VALUES (s.k, %3$s)")
                        .formatted(table, key, value),
                ("UPDATE %s SET v = %3$s WHERE k = %2$s;"
                                + " INSERT INTO %1$s SELECT %2$s, %3$s WHERE NOT EXISTS (SELECT 1 FROM %1$s WHERE k = %2$s)")
                        .formatted(table, key, value));
    }

    private static Step insert(Random random, String table) {
        return both(IntStream.range(0, 2 + random.nextInt(5))
                .mapToObj(i -> "(" + value(random) + ", " + value(random) + ")")
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
    }

    private static Step both(String statement) {
        return new Step(statement, statement);
    }

    private static String value(Random random) {
        return random.nextInt(6) == 0 ? "NULL" : String.valueOf(random.nextInt(1 + random.nextInt(6)));
    }
}
