package dev.firn.refresh;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.ObjectCollection;
import dev.firn.api.ObjectSpec;
import dev.firn.api.SqlType;
import dev.firn.dynamic.ChangeStream;
import dev.firn.dynamic.DynamicTable;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.DynamicTableStatus;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshState;
import dev.firn.dynamic.SchedulingState;
import dev.firn.dynamic.StreamMode;
import dev.firn.dynamic.StreamSpec;
import dev.firn.dynamic.Task;
import dev.firn.dynamic.TaskRun;
import dev.firn.dynamic.TaskSpec;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The typed API of dynamic tables, streams and tasks, on a clock that the test moves. */
class DeclarativeApiTest {
    private static final DynamicTableSpec BY_SKU = DynamicTableSpec.named("by_sku")
            .query("SELECT sku, SUM(units) AS units FROM orders GROUP BY sku")
            .targetLag(Duration.ofMinutes(1));
    private static final StreamSpec CHANGES = StreamSpec.named("order_changes").on("orders");
    private static final TaskSpec ROOT =
            TaskSpec.named("root").every(Duration.ofMinutes(10)).body("CALL SYSTEM$SET_RETURN_VALUE('one')");
    private static final TaskSpec CHILD =
            TaskSpec.named("child").after("root").body("INSERT INTO orders VALUES ('c', 1)");

    private final SteppedClock clock = new SteppedClock();
    private OpenLakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = (OpenLakehouse) Lakehouse.builder().clock(clock).open(folder.toString());
        session = lake.session();
        session.executeScript("""
                CREATE TABLE orders (sku STRING, units INT); INSERT INTO orders VALUES ('a', 1), ('a', 2), ('b', 4);
                CREATE ROLE limited; GRANT ROLE limited TO ROLE sysadmin;
                GRANT USAGE ON DATABASE main TO ROLE limited; GRANT USAGE ON SCHEMA public TO ROLE limited""");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private long commits() {
        return lake.commits().values().stream().mapToLong(LongAdder::sum).sum();
    }

    private Session limited(String grant) {
        session.execute("GRANT " + grant + " TO ROLE limited");
        Session limited = lake.session();
        limited.execute("USE ROLE limited");
        return limited;
    }

    private static void assertRefused(ThrowingCallable... calls) {
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOfSatisfying(
                                FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NOT_AUTHORIZED)));
    }

    private int jobsAfter(Duration time, String prefix) {
        clock.advance(time);
        return (int) lake.runDue().stream()
                .filter(job -> job.name().startsWith(prefix))
                .count();
    }

    @Test
    void aTableFromASpecIsAnIcebergTableThatRefreshesAndKnowsItsLag() {
        DynamicTable table = session.dynamicTables().createOrAlter(BY_SKU);
        session.execute("INSERT INTO orders VALUES ('b', 1)");
        clock.advance(Duration.ofSeconds(5));
        table.refresh();
        clock.advance(Duration.ofSeconds(30));

        DynamicTableStatus status = table.status();

        assertThat(rows(session, "SELECT * FROM by_sku ORDER BY 1")).containsExactly("a|3", "b|5");
        assertThat(table.spec().iceberg()).contains(true);
        assertThat(status.lag().orElseThrow().toSeconds()).isEqualTo(30);
        assertThat(status.state()).isEqualTo(SchedulingState.RUNNING);
        assertThat(status.refreshMode()).isEqualTo(RefreshMode.INCREMENTAL);
        assertThat(status.targetLag().duration()).contains(Duration.ofMinutes(1));
        assertThat(status.inputs())
                .containsExactly(new DynamicTableStatus.Input(Name.parse("main.public.orders"), "TABLE"));
        assertThat(status.rows()).contains(2L);
        assertThat(status.lastError()).isEmpty();
        assertThat(session.dynamicTables().statuses()).containsExactly(status);
    }

    @Test
    void aSuspensionByFailuresIsToldFromOneByHandAndReachesTheTablesBelow() {
        DynamicTable ratio =
                session.dynamicTables().create(BY_SKU.name("ratio").query("SELECT 8 / units AS r FROM orders"));
        DynamicTable below = session.dynamicTables().create(BY_SKU.name("below").query("SELECT r FROM ratio"));
        session.execute("INSERT INTO orders VALUES ('z', 0)");
        IntStream.range(0, 6).forEach(i -> jobsAfter(Duration.ofMinutes(1), "refresh"));

        assertThat(ratio.status().state()).isEqualTo(SchedulingState.SUSPENDED_BY_FAILURES);
        assertThat(ratio.status().lastError().orElseThrow()).hasMessageContaining("zero");
        assertThat(below.status().suspendedTable()).contains(ratio.name());
        assertThat(below.status().lastRefresh().orElseThrow().state()).isEqualTo(RefreshState.UPSTREAM_FAILED);
        assertThat(ratio.history()).hasSize(2);
        assertThat(ratio.historyWithFailures())
                .filteredOn(attempt -> attempt.state() == RefreshState.FAILED)
                .hasSize(5);
        assertThat(session.dynamicTables().history("ratio", Instant.EPOCH, 6))
                .map(RefreshReport::state)
                .startsWith(RefreshState.FAILED)
                .endsWith(RefreshState.SUCCEEDED);
        assertThatThrownBy(below::resume).hasMessageContaining("upstream");

        ratio.resume();
        below.suspend();

        assertThat(session.dynamicTables().statuses())
                .map(DynamicTableStatus::state)
                .containsExactly(SchedulingState.SUSPENDED, SchedulingState.RUNNING);
    }

    private void deploy() {
        session.dynamicTables()
                .createOrAlter(BY_SKU.downstream()
                        .query("\n" + BY_SKU.query().orElseThrow() + "; -- the end")
                        .column(ColumnSpec.named("code").comment("it's"))
                        .column(ColumnSpec.of("total", SqlType.DOUBLE).notNull())
                        .refreshMode(RefreshMode.INCREMENTAL)
                        .immutableWhere("code = 'b' -- sold out")
                        .partitionBy("code")
                        .timeZone(ZoneId.of("Europe/Oslo"))
                        .dataRetentionDays(0));
        session.streams().createOrAlter(CHANGES.mode(StreamMode.APPEND_ONLY).showInitialRows(true));
        session.tasks()
                .createOrAlter(ROOT.config("{\"password\": \"hunter2\"}")
                        .retries(1)
                        .sessionParameter("timezone", "europe/oslo"));
        session.tasks().createOrAlter(CHILD.when("TRUE -- always").body("BEGIN SELECT 1; SELECT 2; END; -- the end"));
        session.tasks().get("root").resumeWithDependents();
    }

    @Test
    void deployingAgainCommitsNothingFromJavaFromTheSpecsThatAreReadBackOrFromTheirDdl() {
        deploy();
        session.execute("CREATE SCHEMA elsewhere");
        session.execute("USE SCHEMA public");
        long before = commits();

        deploy();
        session.executeScript(Stream.of(
                        session.dynamicTables().ddl("by_sku"),
                        session.streams().ddl("order_changes"),
                        session.tasks().ddl("root"),
                        session.tasks().ddl("child"))
                .map(ddl -> ddl.replaceFirst("or replace", "or alter"))
                .collect(Collectors.joining("\n")));
        session.executeScript("USE SCHEMA elsewhere; ALTER SESSION SET TIMEZONE = 'Asia/Tokyo' WEEK_START = 3");
        session.dynamicTables().list().forEach(table -> session.dynamicTables().createOrAlter(table.spec()));
        session.streams().list().forEach(stream -> session.streams().createOrAlter(stream.spec()));
        session.tasks().list().forEach(task -> session.tasks().createOrAlter(task.spec()));

        assertThat(commits()).isEqualTo(before);
        assertThat(session.tasks().list()).map(Task::state).containsOnly(SchedulingState.RUNNING);
    }

    @Test
    void theScriptOfASchemaMakesTheSameObjectsInAnotherDatabase() {
        deploy();
        session.executeScript("""
                CREATE MATERIALIZED VIEW codes AS SELECT code FROM by_sku; CREATE TASK late AS SELECT 1;
                ALTER TASK root SUSPEND; CREATE TASK tidy FINALIZE = root AS SELECT 1; ALTER TASK late ADD AFTER child;
                CREATE TASK newest AFTER root AS SELECT 1; ALTER TASK child ADD AFTER newest""");
        String script = session.schemas().ddl("public");

        session.execute("CREATE DATABASE other");
        session.executeScript(script);
        session.executeScript(
                "DROP DATABASE main; INSERT INTO orders VALUES ('z', 1); ALTER DYNAMIC TABLE by_sku REFRESH");

        assertThat(session.schemas().ddl("other.public").split("\n\n", -1))
                .containsExactlyInAnyOrder(script.split("\n\n", -1));
        assertThat(rows(session, "SELECT code FROM codes")).containsExactly("z");
    }

    @Test
    void aWrongSpecIsRefusedByValidateAndByCreateAndChangesNothing() {
        long before = commits();

        assertWrong(
                session.dynamicTables(), DynamicTableSpec.named("d").query("SELECT 1 AS n"), "TARGET_LAG is required");
        assertWrong(session.dynamicTables(), DynamicTableSpec.named("d").downstream(), "needs AS and a query");
        assertWrong(session.dynamicTables(), BY_SKU.targetLag(Duration.ofSeconds(5)), "at least 60");
        assertWrong(session.dynamicTables(), BY_SKU.query("SELECT unit FROM orders"), "Did you mean UNITS");
        assertWrong(session.dynamicTables(), BY_SKU.query("SELECT 1 AS n; DROP TABLE orders"), "Syntax error");
        assertWrong(session.dynamicTables(), BY_SKU.immutableWhere("TRUE) OR (TRUE"), "Syntax error");
        assertWrong(session.dynamicTables(), BY_SKU.backfillFrom("orders"), "needs IMMUTABLE WHERE");
        assertWrong(session.dynamicTables(), BY_SKU.warehouse("none"), "NONE");
        assertWrong(session.dynamicTables(), BY_SKU.timeZone(ZoneOffset.ofHours(2)), "IANA");
        assertWrong(session.dynamicTables(), BY_SKU.lifetime(Lifetime.TEMPORARY), "cannot be temporary");
        assertWrong(session.streams(), StreamSpec.named("s"), "needs ON");
        assertWrong(session.streams(), CHANGES.mode(StreamMode.INSERT_ONLY), "APPEND_ONLY");
        assertWrong(session.tasks(), TaskSpec.named("t"), "needs AS");
        assertWrong(session.tasks(), ROOT.body("SELECT 1; DROP TABLE orders"), "one statement");
        assertWrong(session.tasks(), ROOT.when("TRUE AS DROP TABLE orders --"), "Syntax error");
        assertWrong(session.tasks(), ROOT.cron("61 * * * *", ZoneOffset.UTC), "Invalid schedule");
        assertWrong(session.tasks(), ROOT.retries(-1), "from 0 to 30");
        assertWrong(session.tasks(), ROOT.sessionParameter("timezon", "UTC"), "Did you mean TIMEZONE");
        assertWrong(session.tasks(), CHILD, "ROOT");
        session.dynamicTables().validate(BY_SKU);
        session.streams().validate(CHANGES);
        session.tasks().validate(ROOT);

        assertThat(commits()).isEqualTo(before);
    }

    private static <S extends ObjectSpec<S>> void assertWrong(ObjectCollection<S, ?> objects, S spec, String problem) {
        assertThatThrownBy(() -> objects.validate(spec))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining(problem);
        assertThatThrownBy(() -> objects.create(spec))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void aDynamicTablesCallsTakeThePrivilegesOfTheirSql() {
        session.dynamicTables().create(BY_SKU);
        Session limited = limited("SELECT ON DYNAMIC TABLE by_sku");
        DynamicTable table = limited.dynamicTable("by_sku");

        assertRefused(
                table::status,
                table::spec,
                table::historyWithFailures,
                table::suspend,
                table::resume,
                table::refresh,
                () -> limited.dynamicTables().ddl("by_sku"));
        assertThat(limited.dynamicTables().statuses()).isEmpty();
        assertThat(limited.dynamicTables().history(Instant.EPOCH, 10)).isEmpty();
        assertThat(limited.schemas().ddl("public")).contains("Left out").doesNotContain("SUM");

        limited("MONITOR, OPERATE ON DYNAMIC TABLE by_sku");
        table.suspend();

        assertThat(table.status().state()).isEqualTo(SchedulingState.SUSPENDED);
        assertRefused(
                () -> limited.dynamicTables().createOrAlter(table.spec()),
                () -> limited.dynamicTables().drop("by_sku"));
    }

    @Test
    void aStreamStartsInThePastAndKeepsItsOffsetWhenItIsDeclaredAgain() {
        clock.advance(Duration.ofMinutes(1));
        Instant start = clock.instant();
        clock.advance(Duration.ofMinutes(1));
        session.execute("INSERT INTO orders VALUES ('c', 8)");
        session.streams().create(CHANGES.at(start));

        ChangeStream stream = session.streams().createOrAlter(CHANGES.comment("again"));

        assertThat(stream.changes().rows().toList()).map(row -> row.text("sku")).containsExactly("c");
        assertThat(stream.spec().comment()).isEqualTo("again");
        assertThatThrownBy(() -> session.streams().createOrAlter(CHANGES.mode(StreamMode.APPEND_ONLY)))
                .hasMessageContaining("the mode");
        session.execute("CREATE OR REPLACE TABLE orders (n INT)");
        assertThatThrownBy(() -> session.streams().createOrAlter(CHANGES)).hasMessageContaining("the source");
    }

    @Test
    void aResumedGraphTakesANewBodyAndKeepsItsTicks() {
        Task root = session.tasks().create(ROOT);
        Task child = session.tasks().create(CHILD);
        root.resumeWithDependents();
        assertThat(jobsAfter(Duration.ofMinutes(15), "task/")).isEqualTo(1);

        session.tasks().createOrAlter(ROOT.body("CALL SYSTEM$SET_RETURN_VALUE('two')"));
        session.tasks().createOrAlter(CHILD.body("INSERT INTO orders VALUES ('d', 1)"));
        Task added = session.tasks()
                .createOrAlter(CHILD.name("added").after("child").body("INSERT INTO orders VALUES ('e', 1)"));
        assertThat(added.state()).isEqualTo(SchedulingState.SUSPENDED);
        root.resumeWithDependents();

        assertThat(jobsAfter(Duration.ofMinutes(5), "task/")).isEqualTo(1);
        assertThat(root.history()).map(run -> run.returnValue().orElseThrow()).containsExactly("one", "two");
        assertThat(child.history())
                .map(TaskRun::state)
                .containsExactly(TaskRun.State.SUCCEEDED, TaskRun.State.SUCCEEDED);
        assertThat(rows(session, "SELECT sku FROM orders WHERE sku > 'b' ORDER BY 1"))
                .containsExactly("c", "d", "e");
    }

    @Test
    void aNewScheduleCountsFromTheChangeAndAResumedRootCannotLoseIt() {
        session.tasks().create(ROOT).resume();
        clock.advance(Duration.ofMinutes(9));

        session.tasks().createOrAlter(ROOT.every(Duration.ofMinutes(2)));

        assertThat(jobsAfter(Duration.ofSeconds(119), "task/")).isZero();
        assertThat(jobsAfter(Duration.ofSeconds(1), "task/")).isEqualTo(1);
        assertThatThrownBy(() ->
                        session.tasks().createOrAlter(TaskSpec.named("root").body("SELECT 1")))
                .hasMessageContaining("needs a SCHEDULE");
    }

    @Test
    void aRootThatAltersItsOwnGraphEndsTheRunAsItBegan() {
        Task root = session.tasks()
                .create(ROOT.body("CREATE OR ALTER TASK child AFTER root AS INSERT INTO orders VALUES ('d', 1)"));
        session.tasks().create(CHILD);
        root.resumeWithDependents();

        jobsAfter(Duration.ofMinutes(10), "task/");
        jobsAfter(Duration.ofMinutes(10), "task/");

        assertThat(rows(session, "SELECT sku FROM orders WHERE sku > 'b' ORDER BY 1"))
                .containsExactly("c", "d");
    }

    @Test
    void aFailedTaskThrowsIsInItsHistoryAndCanBeRetried() {
        Task task = session.tasks().create(ROOT.body("DROP TABLE once").suspendAfterFailures(1));
        task.resume();

        assertThatThrownBy(task::execute).isInstanceOf(FirnException.class).hasMessageContaining("ONCE");
        session.execute("CREATE TABLE once (n INT)");

        assertThat(task.state()).isEqualTo(SchedulingState.SUSPENDED_BY_FAILURES);
        assertThat(task.retryLast().attempt()).isEqualTo(2);
        assertThat(task.history()).map(run -> run.failure().isPresent()).containsExactly(true, false);
    }

    @Test
    void aTasksSecretsAreNeverReadBackAndSurviveAChangeOfAnotherOption() {
        Task task = session.tasks()
                .create(
                        ROOT.config("{\"password\": \"hunter2\"}")
                                .body(
                                        "BEGIN CREATE OR REPLACE STAGE s URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = 'hunter2');"
                                                + " SET n = LENGTH(SYSTEM$GET_TASK_GRAPH_CONFIG('password'))::STRING; CALL SYSTEM$SET_RETURN_VALUE($n); END"));
        TaskSpec read = task.spec();

        session.tasks().createOrAlter(read.retries(3));

        assertThat(List.of(
                        read.body().orElseThrow(),
                        read.config().orElseThrow(),
                        session.schemas().ddl("public")))
                .noneMatch(text -> text.contains("hunter2"));
        assertThat(task.execute().returnValue()).contains("7");
        assertThat(task.execute("{\"password\": \"abc\"}").returnValue()).contains("3");
        assertThatThrownBy(() -> session.tasks()
                        .createOrAlter(read.body(read.body().orElseThrow().replace("s3://b/", "s3://c/"))))
                .hasMessageContaining("in the place of a secret");
        assertThat(session.tasks()
                        .createOrAlter(read.config("{\"password\": \"rotated!\"}"))
                        .execute()
                        .returnValue())
                .contains("8");
    }

    @Test
    void aTasksCallsTakeThePrivilegesOfTheirSql() {
        session.tasks().create(ROOT);
        Session limited = limited("MONITOR ON TASK root");
        Task task = limited.tasks().get("root");

        assertRefused(task::resume, task::suspend, task::resumeWithDependents, task::execute, task::retryLast);
        limited("OPERATE ON TASK root");
        task.execute();

        assertThat(task.history()).hasSize(1);
        assertRefused(
                () -> limited.tasks().createOrAlter(task.spec()),
                () -> limited.tasks().drop("root"));
    }
}
