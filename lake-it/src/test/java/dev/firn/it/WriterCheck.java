package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks that Firn reads what another engine does to a table, and that dynamic tables follow it incrementally. */
final class WriterCheck {
    private static final String TOTALS = "SELECT shop, SUM(amount) AS amount, COUNT(*) AS n FROM sales GROUP BY shop";
    private static final String LARGE = "SELECT shop, amount FROM sales WHERE amount > 3";

    private static final List<String> FIRST_STEPS =
            List.of("INSERT INTO @.sales VALUES (100, 'new', 5), (101, NULL, NULL)", """
        MERGE INTO @.sales t USING (SELECT * FROM (VALUES (1), (2), (200)) AS v(id)) s ON t.id = s.id
        WHEN MATCHED AND t.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET shop = 'moved'
        WHEN NOT MATCHED THEN INSERT (id, shop, amount) VALUES (s.id, 'new', 1)""");

    private static final List<String> LAST_STEPS = List.of(
            "UPDATE @.sales SET amount = 0, note = 'free' WHERE id % 9 = 0", "DELETE FROM @.sales WHERE id = 4");

    private WriterCheck() {}

    /**
     * The writer has created its table, which is in the session's schema. It is left with 41 rows.
     *
     * @param totals the name for a dynamic table that groups the rows, and the start of the names of another and of a stream
     */
    static void run(Session session, PeerWriter writer, String totals) {
        Map<String, String> followers = Map.of(totals, TOTALS, totals + "_large", LARGE);
        followers.forEach((name, query) -> session.execute(
                "CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS " + query));

        session.execute("CREATE STREAM " + totals + "_changes ON TABLE sales");

        List<String> steps = Stream.of(FIRST_STEPS, writer.ownSteps(), LAST_STEPS)
                .flatMap(List::stream)
                .toList();
        for (String step : steps) {
            writer.sql(step);
            assertSameRows(session, writer, step);
            if (step.startsWith("INSERT")) {
                assertThat(rows(session, "SELECT id, metadata$action FROM " + totals + "_changes"))
                        .containsExactlyInAnyOrder("100|INSERT", "101|INSERT");
            }
            // Firn writes between the steps, so that each engine meets the other's deletes.
            session.execute("UPDATE sales SET amount = amount + 1 WHERE id IN (3, ?)", 10 + steps.indexOf(step));
            followers.forEach((name, query) -> {
                RefreshResult refresh = session.dynamicTable(name).refresh();
                assertThat(refresh.action())
                        .as("%s after %s: %s", name, step, refresh.reason())
                        .isEqualTo(RefreshAction.INCREMENTAL);
                assertThat(rows(session, "SELECT * FROM " + name))
                        .as("%s after %s", name, step)
                        .containsExactlyInAnyOrderElementsOf(rows(session, query));
            });
        }

        session.execute("ALTER TABLE sales COMPACT");
        session.execute("ALTER TABLE sales REWRITE MANIFESTS");
        assertSameRows(session, writer, "Firn's upkeep");
        assertThat(rows(session, "SELECT * FROM sales")).hasSize(41);
    }

    private static void assertSameRows(Session session, PeerWriter writer, String step) {
        assertThat(rows(session, "SELECT * FROM sales"))
                .as("after %s", step)
                .containsExactlyInAnyOrderElementsOf(writer.sql("SELECT * FROM @.sales"));
    }

    static List<String> rows(Session session, String query) {
        return session.query(query).toList().stream().map(Row::toString).toList();
    }
}
