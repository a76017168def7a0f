package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.ScalarFunction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.PlanEncoding;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.testing.Lakes;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a dynamic table is computed again, and what it then writes. */
class FingerprintTest {
    private Path folder;
    private Lakehouse lake;
    private OpenSession session;

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary;
        lake = Lakehouse.open(folder.toString());
        session = (OpenSession) lake.session();
        session.execute("CREATE TABLE t (k INT, n INT, x DOUBLE, s STRING, v VARIANT, ts TIMESTAMP_LTZ)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void reopen(ScalarFunction function) {
        lake.close();
        lake = Lakehouse.builder().function(function).open(folder.toString());
        session = (OpenSession) lake.session();
    }

    private static ScalarFunction times(long factor) {
        return ScalarFunction.of("scaled", Long.class, Long.class, n -> n * factor);
    }

    private String encoding(String query) {
        return session.run(
                Effect.READ,
                context -> PlanEncoding.of(
                        Optimizer.optimize(context.binder().query(Parser.query(query))),
                        scan -> scan.ordinals().stream().map(String::valueOf).toList()));
    }

    private String digest(String query) {
        return UUID.nameUUIDFromBytes(encoding(query).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** A value that changes here has every user's table with such a query computed again. */
    @Test
    void theEncodingStaysAsItWasReleased() {
        assertThat(encoding("SELECT k FROM t WHERE s = 'a'"))
                .isEqualTo("((4:scan (1:0 1:3 )(0 4:long 19 0 ()1 6:string 134217728 0 ()))6:filter 1:= (6:column 1 "
                        + "8:constant 6:string 134217728 0 ()1:a ))7:project (2 4:long 19 0 ()6:column 0 )");
        assertThat(Stream.of(
                                "SELECT k, SUM(n * 2), AVG(x), MAX(s) FROM t WHERE k IN (1, 2) OR NOT x > 1.5e0 GROUP BY ROLLUP(k)",
                                "SELECT a.k FROM t a LEFT JOIN t b ON a.k = b.n WHERE EXISTS (SELECT 1 FROM t c WHERE c.s IS NULL)",
                                "SELECT LAG(n) OVER (PARTITION BY k ORDER BY ts DESC), SUM(n) OVER (ORDER BY k ROWS 2 PRECEDING) FROM t",
                                "SELECT f.value:a::STRING, f.index FROM t, LATERAL FLATTEN(v) f UNION ALL SELECT s, 1 FROM t",
                                "SELECT YEAR(ts), DATE_TRUNC('week', ts), IFF(k > 0, UPPER(s), 'x') FROM t ORDER BY 1 LIMIT 3")
                        .map(this::digest))
                .containsExactly(
                        "d93fb549-7662-3740-ad23-1b728ba30728",
                        "60732e79-ee82-3244-aad4-2548a5891688",
                        "980b6f2f-f874-3524-8a61-6a3bc5ecd2cd",
                        "8bfbb1df-8653-32c7-b146-7c660cff951a",
                        "d787c908-71f5-3cc9-9b76-5c1a478596b4");
    }

    @Test
    void theFingerprintStaysAsItWasReleased() {
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT MAX(x) AS most FROM t GROUP BY k");
        Map<String, String> summary =
                session.dynamicTable("d").iceberg().currentSnapshot().summary();
        String source = summary.getOrDefault("firn.source-snapshots", "").split("=", 2)[0];
        String text = "(((4:scan (36:" + source + " 16:1 4:long 19 0 () 17:3 6:double 0 0 () )"
                + "(0 4:long 19 0 ()1 6:double 0 0 ()))5:group (0 )()(2 6:double 0 0 ()9:aggregate 3:MAX ()6:double 0 0 ()0 "
                + "(6:column 1 )()8:constant 7:boolean 0 0 ()4:true ))7:project (3 6:double 0 0 ()6:column 2 ))"
                + "7:project (4 6:double 0 0 ()6:column 3 )incremental 1 hidden 4:long 18 0 () hidden 4:long 19 0 ()";

        assertThat(summary)
                .containsEntry(
                        "firn.query-fingerprint", "3:" + UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void queriesThatMeanDifferentThingsHaveDifferentEncodings() {
        Stream<String> values = Stream.of(
                "DATE_PART(tzh, ts)",
                "DATE_PART(tzm, ts)",
                "DATE_PART(year, ts)",
                "DATE_PART(month, ts)",
                "DATE_TRUNC(day, ts)",
                "DATE_TRUNC(hour, ts)",
                "DATEADD(day, 1, ts)",
                "DATEADD(hour, 1, ts)",
                "DATEDIFF(day, ts, ts)",
                "DATEDIFF(hour, ts, ts)",
                "LAST_DAY(ts, 'month')",
                "LAST_DAY(ts, 'year')",
                "DAYNAME(ts)",
                "MONTHNAME(ts)",
                "TO_CHAR(ts, 'YYYY')",
                "TO_CHAR(ts, 'MM')",
                "s::INT",
                "TRY_CAST(s AS INT)",
                "TO_DATE(s, 'DD.MM.YYYY')",
                "TRY_TO_DATE(s, 'DD.MM.YYYY')",
                "s LIKE 'a%'",
                "s ILIKE 'a%'",
                "s LIKE 'a%' ESCAPE '!'",
                "s ILIKE 'a%' ESCAPE '!'",
                "REGEXP_LIKE(s, 'a', 'i')",
                "REGEXP_LIKE(s, 'a', 'c')",
                "LTRIM(s)",
                "RTRIM(s)",
                "SHA2(s, 256)",
                "SHA2(s, 512)",
                "GREATEST(k, n)",
                "LEAST(k, n)",
                "GREATEST_IGNORE_NULLS(k, n)",
                "ROUND(x, 0)",
                "CEIL(x)",
                "FLOOR(x)",
                "v:a",
                "v:b",
                "v[0]",
                "x + 0.1e0",
                "x + 0.2e0",
                "FILTER(v, e -> e::BOOLEAN)",
                "TRANSFORM(v, e -> e::BOOLEAN)",
                "LISTAGG(s) WITHIN GROUP (ORDER BY s)",
                "LISTAGG(s) WITHIN GROUP (ORDER BY s DESC)",
                "LISTAGG(s) WITHIN GROUP (ORDER BY s) OVER ()",
                "LISTAGG(s) WITHIN GROUP (ORDER BY s DESC) OVER ()",
                "MIN_BY(s, k, 2)",
                "MAX_BY(s, k, 2)",
                "VAR_POP(n)",
                "VAR_SAMP(n)",
                "SUM(n)",
                "SUM(DISTINCT n)");
        Stream<String> flattened = Stream.of("", ", MODE => 'ARRAY'", ", MODE => 'OBJECT'", ", RECURSIVE => TRUE")
                .flatMap(how -> Stream.of("key", "index", "value", "path")
                        .map(column -> "SELECT f." + column + " FROM t, LATERAL FLATTEN(INPUT => v" + how + ") f"));

        assertThat(Stream.concat(values.map(value -> "SELECT " + value + " FROM t"), flattened)
                        .map(this::encoding))
                .doesNotHaveDuplicates();
        assertThat(encoding("SELECT SUBSTRING(a.s, 2) AS b FROM t a"))
                .isEqualTo(encoding("SELECT SUBSTR(s, 2) FROM t"));
    }

    @Test
    void theTimeZoneAndTheStartOfTheWeekCountWhereTheyMatter() {
        List<String> queries = Stream.of(
                        "HOUR(ts)", "ts::DATE", "CURRENT_DATE()", "WEEK(s::DATE)", "DATE_TRUNC(week, s::DATE)", "k")
                .map(value -> "SELECT " + value + " FROM t")
                .toList();
        session.execute("ALTER SESSION SET TIMEZONE = 'Asia/Tokyo' WEEK_START = 1");
        List<String> before = queries.stream().map(this::encoding).toList();

        session.execute("ALTER SESSION SET TIMEZONE = 'Europe/Paris' WEEK_START = 3");

        assertThat(queries.stream().filter(query -> before.contains(encoding(query))))
                .containsExactly("SELECT k FROM t");
    }

    @Test
    void aJavaFunctionsRowsAreMixedOnlyWithThoseOfTheSameVersion() {
        reopen(times(2));
        session.executeScript("""
            INSERT INTO t (n) VALUES (1), (0);
            CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT scaled(n) AS y FROM t;
            CREATE MATERIALIZED VIEW m AS SELECT SUM(scaled(n)) AS y FROM t""");

        reopen(times(3));
        assertThat(Lakes.rows(session, "SELECT y FROM m")).containsExactly("3");
        assertThat(insertAndRefresh().rowsDeleted()).isOne();
        assertThat(insertAndRefresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
        assertThat(Lakes.rows(session, "SELECT y FROM d ORDER BY y")).containsExactly("0", "3", "3", "3");

        reopen(times(3).withVersion("1"));
        assertThat(insertAndRefresh().rowsDeleted()).isZero();
        reopen(times(3).withVersion("1"));
        assertThat(insertAndRefresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
        reopen(times(5).withVersion("2"));
        assertThat(insertAndRefresh().action()).isEqualTo(RefreshAction.REINITIALIZE);
        assertThat(Lakes.rows(session, "SELECT DISTINCT y FROM d ORDER BY y")).containsExactly("0", "5");

        reopen(times(7).withVersion("2"));
        session.dynamicTable("d").refreshFull();
        session.execute("ALTER MATERIALIZED VIEW m REFRESH FULL");
        assertThat(Lakes.rows(session, "SELECT SUM(y) FROM d UNION ALL SELECT y FROM m"))
                .containsExactly("42", "42");
    }

    private RefreshResult insertAndRefresh() {
        session.execute("INSERT INTO t (n) VALUES (1)");
        return session.dynamicTable("d").refresh();
    }

    @Test
    void aTableOfAnotherVersionWhosePlanIsTheSameIsNotComputedAgain() {
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT k, SUM(n) AS n FROM t GROUP BY k");
        outdate("d", fingerprint -> "2" + fingerprint.substring(1));

        assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.NO_DATA);
    }

    /** Gives a table a fingerprint as the first release made them. */
    private void outdate(String name) {
        outdate(name, fingerprint -> new UUID(1, 2).toString());
    }

    private void outdate(String name, UnaryOperator<String> change) {
        session.run(Effect.DEFINE, context -> {
            CatalogObject<DynamicTableDefinition> table =
                    context.objects().require(DynamicTableDefinition.KIND, Name.parse("main.public." + name));
            Frontier last = table.definition().frontier().orElseThrow();
            Frontier old = new Frontier(
                    last.dataTimestamp(),
                    change.apply(last.fingerprint()),
                    last.sources(),
                    last.frozen(),
                    last.snapshot());
            context.objects().update(table.withDefinition(table.definition().withFrontier(old)));
            return true;
        });
    }

    @Test
    void aTableOfAnotherVersionIsComputedOnceAndWritesNothingIfItWasRight() {
        session.execute(
                "INSERT INTO t (k, n, x, s) VALUES (1, 1, 0.5, 'a'), (1, 1, 0.5, 'a'), (2, 4, 'NaN', NULL), (3, 5, 1, 'b')");
        for (String rest : List.of(
                "AS SELECT k, x, s FROM t",
                "AS SELECT AVG(n) AS mean, SUM(n * 1.5) AS total FROM t GROUP BY s, x, ts",
                "AS SELECT k, SUM(x) OVER (PARTITION BY s) AS total FROM t",
                "REFRESH_MODE = FULL AS SELECT k, SUM(x) AS total FROM t GROUP BY k",
                "IMMUTABLE WHERE (k = 1) AS SELECT k, AVG(n) AS mean FROM t GROUP BY k")) {
            session.execute("CREATE OR REPLACE DYNAMIC TABLE d TARGET_LAG = '1 minute' " + rest);
            String before = session.dynamicTable("d").metadataLocation();
            outdate("d");

            assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.REINITIALIZE);

            assertThat(session.dynamicTable("d").metadataLocation()).as(rest).isEqualTo(before);
            assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.NO_DATA);
        }
    }

    @Test
    void aTableThatAnEarlierReleaseRanInFullForItsLimitBecomesIncremental() {
        String create = "CREATE OR ALTER DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT n FROM t ORDER BY n LIMIT 2";
        session.executeScript("INSERT INTO t (n) VALUES (5), (6), (7); " + create);
        giveFullReason(Optional.of("The query has LIMIT"));
        String before = session.dynamicTable("d").metadataLocation();
        assertThat(shownMode()).isEqualTo("FULL The query has LIMIT");
        assertThat(Lakes.rows(session, create).get(0)).contains("is unchanged");

        assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.REINITIALIZE);

        assertThat(session.dynamicTable("d").metadataLocation()).isEqualTo(before);
        assertThat(shownMode()).isEqualTo("INCREMENTAL null");
        assertThat(Lakes.rows(session, create).get(0)).contains("is unchanged");
        assertThat(insertAndRefresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
        assertThat(Lakes.rows(session, "SELECT n FROM d ORDER BY n")).containsExactly("1", "5");
    }

    @Test
    void suchATableStaysFullIfItsQueryHasAnotherObstacle() {
        session.execute(
                "CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT n, RANDOM() AS r FROM t ORDER BY n LIMIT 2");
        giveFullReason(Optional.of("The query has LIMIT"));
        insertAndRefresh();

        assertThat(shownMode()).startsWith("FULL The query has a random function");
        assertThat(insertAndRefresh().action()).isEqualTo(RefreshAction.FULL);
    }

    private void giveFullReason(Optional<String> reason) {
        outdate("d");
        session.run(Effect.DEFINE, context -> {
            CatalogObject<DynamicTableDefinition> table =
                    context.objects().require(DynamicTableDefinition.KIND, Name.parse("main.public.d"));
            DynamicTableDefinition now = table.definition();
            context.objects()
                    .update(table.withDefinition(new DynamicTableDefinition(
                            now.query(),
                            now.text(),
                            now.iceberg(),
                            now.schedule(),
                            RefreshMode.AUTO,
                            reason,
                            now.frozen(),
                            now.status())));
            return true;
        });
    }

    private String shownMode() {
        Row row = session.query("SHOW DYNAMIC TABLES").toList().get(0);
        return row.get("refresh_mode") + " " + row.get("refresh_mode_reason");
    }

    /** A table that is refreshed in full has the layout that an earlier release gave what it could not fold. */
    @Test
    void anUpgradeGivesATableItsStateAndKeepsItsDigits() {
        for (String query : List.of(
                "SELECT k, SUM(x) AS total, AVG(x) AS mean FROM t GROUP BY k",
                "SELECT k, STDDEV(x) AS spread, MAX_BY(s, n) AS latest, SUM(x) AS total FROM t GROUP BY k, ts",
                "SELECT k, SUM(x) OVER (PARTITION BY k ORDER BY n) AS total FROM t")) {
            session.executeScript("""
                DELETE FROM t;
                INSERT INTO t (k, n, x) VALUES (1, 1, 0.1), (1, 2, 0.2), (1, 3, 0.3), (2, 4, 1e12);
                CREATE OR REPLACE DYNAMIC TABLE d TARGET_LAG = '1 minute' REFRESH_MODE = FULL AS %s;
                CREATE OR REPLACE STREAM s ON DYNAMIC TABLE d;
                UPDATE t SET x = x + 1 WHERE k = 2""".formatted(query));
            giveFullReason(Optional.empty());

            assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.REINITIALIZE);

            assertThat(Lakes.rows(session, "SELECT k FROM s")).as(query).containsExactly("2", "2");
            session.execute("DELETE FROM t WHERE n IN (1, 2)");
            assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
            assertThat(Lakes.rows(session, "SELECT * FROM d"))
                    .containsExactlyInAnyOrderElementsOf(Lakes.rows(session, query));
        }
    }

    @Test
    void aTableOfAnEarlierReleaseKeepsAddingInOrderBelowItsTop() {
        session.executeScript("""
            CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS
              SELECT k, SUM(x) AS total FROM t GROUP BY k UNION ALL SELECT 0, 0;
            INSERT INTO t (k, x) VALUES (1, 0.3), (1, 0.2), (1, 0.1)""");
        outdate("d");
        session.dynamicTable("d").refresh();
        outdate("d", fingerprint -> "2:" + fingerprint.split(":", -1)[1]);

        assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.NO_DATA);
        assertThat(insertAndRefresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
        assertThat(session.query("SELECT total FROM d WHERE k = 1")
                        .toList()
                        .get(0)
                        .get(0))
                .isEqualTo(0.1 + 0.2 + 0.3);
    }

    @Test
    void anUpgradeKeepsWhatOnlyRoundedOtherwiseAndMissesNoRealChange() {
        double[] factor = {1};
        reopen(ScalarFunction.of("drift", Double.class, Double.class, x -> x * factor[0]));
        session.executeScript("""
            INSERT INTO t (k, x) VALUES (1, 0.1), (2, 1e12);
            CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS
              SELECT k, SUM(drift(x)) AS total FROM t WHERE ts IS NULL OR ts < CURRENT_TIMESTAMP() GROUP BY k;
            CREATE STREAM s ON DYNAMIC TABLE d;
            UPDATE t SET x = x + 1 WHERE k = 2""");
        outdate("d");
        factor[0] = Math.nextUp(1.0);
        session.executeScript("CREATE SCHEMA twin CLONE public; USE SCHEMA public");

        assertThat(session.dynamicTable("twin.d").refresh().rowsUpdated()).isOne();
        session.dynamicTable("d").refresh();

        assertThat(Lakes.rows(session, "SELECT k FROM s")).containsExactly("2", "2");

        outdate("d");
        factor[0] = 2;
        assertThat(session.dynamicTable("d").refresh().rowsUpdated()).isEqualTo(2);
    }
}
