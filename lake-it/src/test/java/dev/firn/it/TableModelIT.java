package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random DML, evolution, clones, rollbacks and upkeep, each done to tables and to a model of them. Firn and Iceberg's own
 * reader must both find the model's rows. The system properties are {@code steps} and {@code seed}.
 */
class TableModelIT {
    private static final int STEPS = Integer.getInteger("steps", 60);
    private static final int KEYS = 30;
    private static final List<String> PARTITIONING = List.of("BUCKET(3, k)", "TRUNCATE(10, k)", "BUCKET(2, k)");

    /** A state within the retention, by the statement that left it. */
    private record Past(String table, String statement, ModelTable state) {}

    private final SetClock clock = new SetClock();
    private final Map<String, ModelTable> tables = new TreeMap<>();
    private final List<Past> past = new ArrayList<>();
    private final List<String> log = new ArrayList<>();
    private Random random;
    private Session session;

    @ParameterizedTest
    @CsvSource({"2, ENABLED", "2, DISABLED", "3, ENABLED", "3, DISABLED"})
    void bothReadersFindTheModelsRowsAfterEveryStep(int version, String mergeOnRead, @TempDir Path folder)
            throws IOException {
        random = new Random(Objects.hash(Integer.getInteger("seed", 0), version, mergeOnRead));
        try (Lakehouse lake = Lakehouse.builder().clock(clock).open(folder.toString())) {
            session = lake.session();
            run(
                    "CREATE TRANSIENT TABLE t (k INT, a INT, b INT) ICEBERG_VERSION = %s ICEBERG_MERGE_ON_READ_BEHAVIOR = '%s'",
                    version, mergeOnRead);
            tables.put("t", ModelTable.NEW);
            for (int step = 0; step < STEPS; step++) {
                String name = pick(List.copyOf(tables.keySet()));
                switch (random.nextInt(10)) {
                    case 0, 1 -> settle(name, evolve(name, tables.get(name)));
                    case 2 -> goBack(name);
                    case 3 -> upkeep(name);
                    case 4 -> settle(name, transaction(name, tables.get(name)));
                    default -> settle(name, change(name, tables.get(name)));
                }
            }
            passDays();
        }
    }

    private ModelTable change(String name, ModelTable table) {
        int column = 1 + random.nextInt(table.columns().size() - 1);
        String value = table.columns().get(column);
        long bound = random.nextInt(KEYS);
        switch (table.rows().size() < 5 ? 0 : random.nextInt(9)) {
            case 0, 1 -> {
                List<List<Long>> rows = newRows(table);
                run("INSERT INTO %s VALUES %s", name, values(rows));
                return table.plus(rows);
            }
            case 2, 3 -> {
                run("UPDATE %s SET %s = k + 1, k = k + 1 WHERE k %% 4 = %s", name, value, bound % 4);
                return table.updated(row -> row.get(0) % 4 == bound % 4, row -> {
                    row.set(0, row.get(0) + 1);
                    row.set(column, row.get(0));
                });
            }
            case 4 -> {
                run("DELETE FROM %s WHERE %s < %s", name, value, bound / 2);
                return table.without(row -> row.get(column) != null && row.get(column) < bound / 2);
            }
            case 5 -> {
                run("DELETE FROM %s WHERE k >= %s", name, bound + 10);
                return table.without(row -> row.get(0) >= bound + 10);
            }
            case 6 -> {
                List<List<Long>> rows = newRows(table);
                run("INSERT OVERWRITE INTO %s DELETING WHERE (k < %s) VALUES %s", name, bound, values(rows));
                return table.without(row -> row.get(0) < bound).plus(rows);
            }
            default -> {
                return merge(name, table, column);
            }
        }
    }

    private ModelTable merge(String name, ModelTable table, int column) {
        Map<Long, List<Long>> source = new TreeMap<>();
        newRows(table).forEach(row -> source.put(row.get(0), row));
        run(
                """
                MERGE INTO %1$s t USING (SELECT * FROM VALUES %2$s AS v (%3$s)) s ON t.k = s.k
                WHEN MATCHED AND t.k %% 3 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET %4$s = s.%4$s
                WHEN NOT MATCHED THEN INSERT ALL BY NAME""",
                name,
                values(source.values()),
                String.join(", ", table.columns()),
                table.columns().get(column));
        Set<Long> present = table.rows().stream().map(row -> row.get(0)).collect(Collectors.toSet());
        return table.without(row -> source.containsKey(row.get(0)) && row.get(0) % 3 == 0)
                .updated(
                        row -> source.containsKey(row.get(0)),
                        row -> row.set(column, source.get(row.get(0)).get(column)))
                .plus(source.values().stream()
                        .filter(row -> !present.contains(row.get(0)))
                        .toList());
    }

    private ModelTable transaction(String name, ModelTable table) {
        run("BEGIN");
        ModelTable changed = change(name, change(name, table));
        boolean commit = random.nextInt(3) > 0;
        run(commit ? "COMMIT" : "ROLLBACK");
        return commit ? changed : table;
    }

    private ModelTable evolve(String name, ModelTable table) {
        int column = 1 + random.nextInt(table.columns().size() - 1);
        // Few names, so that new columns take those of dropped ones.
        String free = Stream.of("a", "b", "c", "d", "e")
                .filter(each -> !table.columns().contains(each))
                .findFirst()
                .orElseThrow();
        switch (random.nextInt(7)) {
            case 0, 1, 2 -> {
                if (table.columns().size() > 2 + random.nextInt(3)) {
                    run("ALTER TABLE %s DROP COLUMN %s", name, table.columns().get(column));
                    return table.withoutColumn(column);
                }
                Long initial = random.nextBoolean() ? null : 7L;
                run("ALTER TABLE %s ADD COLUMN %s NUMBER(5)%s", name, free, initial == null ? "" : " DEFAULT 7");
                return table.withColumn(free, initial);
            }
            case 3 -> {
                run(
                        "ALTER TABLE %s RENAME COLUMN %s TO %s",
                        name, table.columns().get(column), free);
                return table.renamed(column, free);
            }
            case 4 ->
                run(
                        "ALTER TABLE %s ALTER %s SET DATA TYPE NUMBER(%s)",
                        name, table.columns().get(column), 4 + random.nextInt(30));
            case 5 -> run("ALTER TABLE %s REPLACE PARTITION BY (%s)", name, pick(PARTITIONING));
            default -> run("ALTER TABLE %s CLUSTER BY (k)", name);
        }
        return table;
    }

    /** Clones a past state, or rolls back to one that had no other columns. */
    private void goBack(String name) throws IOException {
        List<Past> states =
                past.stream().filter(state -> state.table().equals(name)).toList();
        if (states.isEmpty()) {
            return;
        }
        int at = random.nextInt(states.size());
        Past point = states.get(at);
        boolean sameColumns = states.subList(at, states.size()).stream()
                .allMatch(later -> later.state().columns().equals(point.state().columns()));
        if (sameColumns && random.nextBoolean()) {
            run("ALTER TABLE %s ROLLBACK AT(STATEMENT => '%s')", name, point.statement());
            settle(name, point.state());
        } else {
            String clone = pick(List.of("t", "u"));
            run("CREATE OR REPLACE TRANSIENT TABLE %s CLONE %s AT(STATEMENT => '%s')", clone, name, point.statement());
            past.removeIf(state -> state.table().equals(clone));
            settle(clone, point.state());
        }
    }

    private void upkeep(String name) throws IOException {
        if (random.nextInt(3) == 0) {
            passDays();
        } else {
            run("ALTER TABLE %s %s", name, pick(List.of("COMPACT", "RECLUSTER", "REWRITE MANIFESTS")));
            check(name);
        }
    }

    /** Long enough for all of the past to expire, and for its files to be deleted. */
    private void passDays() throws IOException {
        for (int i = 0; i < 2; i++) {
            clock.set(clock.instant().plus(Duration.ofDays(2)));
            run("ALTER ACCOUNT MAINTAIN");
        }
        past.clear();
        for (String name : tables.keySet()) {
            check(name);
        }
    }

    private void settle(String name, ModelTable state) throws IOException {
        tables.put(name, state);
        past.add(new Past(
                name, session.query("SELECT LAST_QUERY_ID()").toList().get(0).toString(), state));
        check(name);
    }

    private void check(String name) throws IOException {
        ModelTable model = tables.get(name);
        String history = String.join(";\n", log);
        assertThat(session.query("SELECT * FROM " + name).toList().stream()
                        .map(Row::toString)
                        .sorted())
                .as("Firn reads %s after%n%s", name, history)
                .isEqualTo(model.lines());
        Table table = session.table(name).iceberg();
        List<String> generic = new ArrayList<>();
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            records.forEach(record -> generic.add(ModelTable.line(
                    model.columns().stream().map(record::getField).toList())));
        }
        assertThat(generic.stream().sorted())
                .as("Iceberg reads %s after%n%s", name, history)
                .isEqualTo(model.lines());
    }

    /** Now and then enough for a file to be worth rewriting once most of them are deleted. */
    private List<List<Long>> newRows(ModelTable table) {
        return Stream.generate(() -> IntStream.range(0, table.columns().size())
                        .mapToObj(i -> i > 0 && random.nextInt(5) == 0 ? null : Long.valueOf(random.nextInt(KEYS)))
                        .toList())
                .limit(random.nextInt(5) == 0 ? 200 : 1 + random.nextInt(12))
                .toList();
    }

    private static String values(Collection<List<Long>> rows) {
        return rows.stream()
                .map(row -> "(" + ModelTable.line(row).replace('|', ',') + ")")
                .collect(Collectors.joining(", "));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void run(String template, Object... arguments) {
        String sql = String.format(Locale.ROOT, template, arguments);
        log.add(sql);
        session.execute(sql);
    }
}
