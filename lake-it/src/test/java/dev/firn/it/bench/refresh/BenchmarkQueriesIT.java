package dev.firn.it.bench.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The benchmark's queries on tiny data. They are checked after the last change, or with {@code FIRN_IT_THOROUGH} after
 * each, on more data.
 */
class BenchmarkQueriesIT {
    private static final boolean THOROUGH = System.getenv("FIRN_IT_THOROUGH") != null;
    private static final double SCALE = THOROUGH ? 0.02 : Options.TINY;

    @TempDir
    Path folder;

    private final List<String> faults = new ArrayList<>();

    @ParameterizedTest
    @EnumSource
    void everyQueryFollowsEveryKindOfChangeIncrementally(QuerySet set) throws IOException, SQLException {
        try (Sources sources = new Sources(this::open, set.dataset(), SCALE)) {
            Session session = sources.session();
            Changes changes = new Changes(sources, set.dataset(), SCALE);
            List<Query> queries = set.queries(System.getProperty("queries", ".*"));
            List<QueryTables> all = new ArrayList<>();
            queries.forEach(query -> all.add(new QueryTables(session, query, "")));
            forEach(all, "the build", tables -> tables.build("INCREMENTAL"));

            changes.append(0).forEach(session::execute);
            forEach(all, "new orders", tables -> refresh(tables, THOROUGH));

            queries.stream()
                    .flatMap(query -> query.dimension().stream())
                    .distinct()
                    .forEach(column -> changes.updateDimension(column, 0));
            forEach(all, "updated dimensions", tables -> refresh(tables, THOROUGH));

            changes.scatter(0).forEach(session::execute);
            forEach(all, "scattered changes", tables -> refresh(tables, true));
        }
        assertThat(faults).isEmpty();
    }

    /** Tiny tables keep state as large ones do. */
    private Lakehouse open() {
        return Lakes.instrumented(
                folder,
                instruments -> instruments.withFeatures(
                        registry -> registry.shared(SizeThreshold.class).set(0)));
    }

    private static void refresh(QueryTables tables, boolean check) {
        tables.refresh();
        assertThat(tables.lastAction()).isIn(RefreshAction.INCREMENTAL, RefreshAction.NO_DATA);
        if (check) {
            tables.recompute();
            tables.check();
        }
    }

    /** Notes each query that fails, and leaves it out from then on. */
    private void forEach(List<QueryTables> all, String stage, Consumer<QueryTables> work) {
        all.removeIf(tables -> {
            try {
                work.accept(tables);
                return false;
            } catch (RuntimeException | AssertionError e) {
                return faults.add(tables.query().name() + ", at " + stage + ": " + e);
            }
        });
    }

    @Test
    void theCheckAllowsTiesUnderALimitAndRoundingButNoOtherDifference() {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.execute(
                    "CREATE TABLE t AS SELECT $1 AS k, $2 AS v, $3::FLOAT AS f FROM VALUES (1, 5, 0.5), (2, 5, 0.5), (3, 6, 0.5)");
            session.execute("CREATE TABLE expected AS SELECT * FROM t WHERE k = 1");

            assertThat(passes(session, "SELECT k, v, f + 1e-13 AS f FROM t WHERE k = 1"))
                    .isTrue();
            assertThat(passes(session, "SELECT * FROM t WHERE k = 2")).isTrue();
            assertThat(passes(session, "SELECT k, v, f + 1e-6 AS f FROM t WHERE k = 1"))
                    .isFalse();
            assertThat(passes(session, "SELECT * FROM t WHERE k = 3")).isFalse();
            assertThat(passes(session, "SELECT 4 AS k, v, f FROM t WHERE k = 1"))
                    .isFalse();
            assertThat(passes(session, "SELECT * FROM t WHERE k < 3")).isFalse();
        }
    }

    private static boolean passes(Session session, String rows) {
        session.execute("CREATE OR REPLACE TABLE found AS " + rows);
        return new SameRows(session, "expected", "found").holds("SELECT * FROM t ORDER BY v LIMIT 1");
    }
}
