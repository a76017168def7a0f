package dev.firn.schedule;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Session;
import dev.firn.dynamic.RefreshReport;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.schedule.Dispatcher;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.statement.spi.Registry;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One failure stays in its branch. */
class OutageTest {
    private final SteppedClock clock = new SteppedClock();
    private final List<RefreshReport> reports = new CopyOnWriteArrayList<>();
    private volatile FileInterceptor files = FileInterceptor.NONE;
    private Path dir;
    private OpenLakehouse lake;
    private Session session;

    @BeforeEach
    void createTwoBranches(@TempDir Path temporary) {
        dir = temporary;
        open();
        session.executeScript("""
            CREATE EXTERNAL VOLUME vol STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file://%s/far/'));
            CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
              EXTERNAL_VOLUME = 'vol' BASE_LOCATION = 'wh';
            CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'folder') EXTERNAL_VOLUME = 'vol';
            CREATE SCHEMA s;
            CREATE TABLE t AS SELECT 1 n;
            USE SCHEMA main.public;
            CREATE TABLE near (n INT);
            CREATE DYNAMIC ICEBERG TABLE first TARGET_LAG = '1 minute' BASE_LOCATION = 'own' AS SELECT n FROM linked.s.t;
            CREATE DYNAMIC TABLE below TARGET_LAG = '1 minute' AS SELECT n FROM first;
            CREATE MATERIALIZED VIEW m AS SELECT n FROM linked.s.t;
            CREATE DYNAMIC TABLE other TARGET_LAG = '1 minute' AS SELECT n FROM near;
            CREATE DYNAMIC TABLE paused TARGET_LAG = '1 minute' AS SELECT n FROM near;
            ALTER DYNAMIC TABLE paused SUSPEND;
            CREATE TASK feed SCHEDULE = '1 minute' AS INSERT INTO near VALUES (1);
            ALTER TASK feed RESUME""".formatted(dir));
        lake.close();
        open();
    }

    private void open() {
        lake = OpenLakehouse.open(
                dir.resolve("lake").toString(),
                Settings.of(Map.of(), Map.of()),
                Instruments.of(clock).withFiles(operation -> files.before(operation)));
        lake.addRefreshListener(reports::add);
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void fail(String unreachable) {
        files = operation -> {
            if (operation.location().contains(unreachable)) {
                throw new IOException("down");
            }
        };
    }

    private void tick(boolean scheduler) {
        clock.advance(Duration.ofMinutes(1));
        reports.clear();
        if (scheduler) {
            try (Dispatcher dispatcher = lake.newDispatcher()) {
                dispatcher.pass(Runnable::run, result -> {});
            }
        } else {
            lake.runDue();
        }
    }

    private List<String> refreshed(boolean succeeded) {
        return reports.stream()
                .filter(report -> report.result().isPresent() == succeeded)
                .map(report -> report.table().last())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"/far/, false", "/far/, true", "/own., false"})
    void whatCannotBeReachedStopsOnlyItsReadersAndTheyRecover(String unreachable, boolean scheduler) {
        fail(unreachable);

        for (int round = 1; round <= 6; round++) {
            tick(scheduler);

            assertThat(refreshed(true)).containsExactly("OTHER");
            assertThat(refreshed(false)).containsExactlyInAnyOrder("FIRST", "BELOW");
            assertThat(rows(session, "SELECT COUNT(*) FROM near")).containsExactly(String.valueOf(round));
        }
        assertThat(rows(session, """
            SELECT name FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(INCLUDE_CONNECTED => TRUE))
            WHERE last_completed_refresh_state LIKE '%FAILED'""")).containsExactlyInAnyOrder("FIRST", "BELOW");
        assertThat(rows(session, "SELECT * FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY())"))
                .hasSize(4);
        assertThat(rows(session, "SHOW DYNAMIC TABLES IN ACCOUNT")).hasSize(4);
        assertThat(rows(session, "SHOW MATERIALIZED VIEWS IN ACCOUNT")).hasSize(1);
        assertThat(rows(session, "SHOW TABLES")).hasSize(1);
        assertThat(rows(session, "SELECT * FROM INFORMATION_SCHEMA.TABLES")).isNotEmpty();
        session.executeScript(
                "ALTER DYNAMIC TABLE other SET TARGET_LAG = '61 seconds'; ALTER DYNAMIC TABLE paused RENAME TO idle");

        files = FileInterceptor.NONE;
        tick(scheduler);

        assertThat(refreshed(true)).containsExactlyInAnyOrder("FIRST", "BELOW", "OTHER");
    }

    @Test
    void aCatalogThatFallsSilentInTheMiddleOfACommitStopsOnlyItsOwnTable() {
        session.execute(
                "CREATE DYNAMIC ICEBERG TABLE linked.s.d TARGET_LAG = '1 minute' AS SELECT n FROM main.public.near");
        session.execute("INSERT INTO near VALUES (1)");
        files = operation -> {
            if (operation.kind() == FileOperation.Kind.WRITE
                    && operation.location().endsWith("/d/metadata/v2.metadata.json")) {
                fail("/far/");
                files.before(operation);
            }
        };

        for (int round = 0; round < 3; round++) {
            tick(false);

            assertThat(refreshed(true)).contains("OTHER");
            assertThat(refreshed(false)).contains("D");
            assertThat(rows(session, "SELECT name FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES())"))
                    .hasSize(5);
        }
        files = FileInterceptor.NONE;
        tick(false);

        assertThat(rows(session, "SELECT COUNT(*) FROM linked.s.d"))
                .isEqualTo(rows(session, "SELECT COUNT(*) FROM other"));
    }

    @Test
    void anErrorInACatalogsLibraryOrInAListenerStopsNoOtherTable() {
        files = operation -> {
            if (operation.location().contains("/far/")) {
                throw new NoClassDefFoundError("a.Client");
            }
        };
        lake.addRefreshListener(report -> {
            throw new AssertionError("a listener's mistake");
        });

        for (boolean scheduler : List.of(false, true)) {
            tick(scheduler);

            assertThat(refreshed(true)).containsExactly("OTHER");
            assertThat(refreshed(false)).containsExactlyInAnyOrder("FIRST", "BELOW");
        }
    }

    @Test
    void aSourceOfJobsThatThrowsIsReportedAndTheNextIsAsked() {
        List<String> asked = new ArrayList<>();
        Registry.JobSource broken = runner -> {
            throw new NoClassDefFoundError("a.Client");
        };
        Registry.JobSource next = runner -> {
            asked.add("next");
            return List.of();
        };

        try (Dispatcher dispatcher = new Dispatcher(lake.catalog(), List.of(broken, next), lake::session)) {
            assertThat(dispatcher.runDue())
                    .singleElement()
                    .matches(job -> job.failure().isPresent());
        }

        assertThat(asked).hasSize(1);
    }
}
