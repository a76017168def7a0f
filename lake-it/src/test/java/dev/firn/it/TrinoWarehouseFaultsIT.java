package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.it.peer.Meter;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.TrinoCluster;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Statements that do not come to their end, on a warehouse whose scratch tables are in Iceberg's own REST catalog. */
class TrinoWarehouseFaultsIT {
    /** Over three rows it takes no time, and over 10,000 for ever. */
    private static final String CUBE = "SELECT COUNT(*) AS n FROM t a, t b, t c WHERE a.k + b.k <> c.k";

    private static final String GROW = "INSERT INTO t SELECT SEQ8() FROM TABLE(GENERATOR(ROWCOUNT => 10000))";

    @TempDir
    Path folder;

    private final SetClock clock = new SetClock();
    private final String bucket = Minio.newBucket();
    private String volumeId;
    private TrinoCluster cluster;
    private String catalog;
    private Lakehouse lake;
    private Session embedded;
    private Session trino;

    @BeforeEach
    void open() throws IOException {
        cluster = TrinoCluster.shared();
        catalog = cluster.restCatalog();

        lake = TrinoCluster.lakehouse()
                .set("default_volume", "s3://" + bucket)
                .clock(clock)
                .open(folder.toString());
        embedded = lake.session();
        trino = lake.session();
        embedded.execute("CREATE TABLE t DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT $1 AS k FROM VALUES (1), (2), (3)");
        trino.execute(cluster.createWarehouse("big", catalog));
        // It is part of the name of each of this lakehouse's scratch tables.
        try (OpenLakehouse same = OpenLakehouse.open(
                folder.toString(),
                Settings.of(Map.of("default_volume", "s3://" + bucket), System.getenv()),
                Instruments.of(clock))) {
            volumeId = same.catalog()
                    .autocommit(
                            Kinds.SYSADMIN,
                            transaction -> transaction
                                    .objects()
                                    .require(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME)
                                    .id())
                    .replace('-', '_');
        }
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private List<String> rows(String sql) {
        return embedded.query(sql).toList().stream().map(Row::toString).toList();
    }

    private List<String> files(String part) {
        try (S3Client s3 = Minio.client()) {
            return s3.listObjectsV2Paginator(list -> list.bucket(bucket)).contents().stream()
                    .map(S3Object::key)
                    .filter(key -> key.contains(part))
                    .toList();
        }
    }

    private List<String> registered() {
        return cluster.sql("SHOW TABLES FROM " + catalog + ".firn_scratch LIKE 't_" + volumeId + "%'");
    }

    /** Waits until Trino has a query that counts this test's rows, in or out of some states, and returns its id. */
    private String await(String state, Future<?> unless) {
        while (true) {
            boolean last = unless.isDone();
            List<String> found =
                    cluster.sql("SELECT query_id FROM system.runtime.queries WHERE source = 'firn' AND strpos(query, '"
                            + volumeId + "') > 0 AND strpos(lower(query), 'count(') > 0 AND " + state);
            if (!found.isEmpty() || last) {
                assertThat(found).as("%s", unless).isNotEmpty();
                return found.get(0);
            }
        }
    }

    private void awaitCancelled() {
        await("error_code = 'USER_CANCELED'", new CompletableFuture<>().completeOnTimeout(true, 1, TimeUnit.MINUTES));
    }

    private static void assertFails(Future<?> statement, ErrorCode code) {
        assertThatThrownBy(statement::get)
                .cause()
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(code));
    }

    private static Future<?> start(Runnable statement) {
        return CompletableFuture.runAsync(statement, work -> new Thread(work).start());
    }

    @Test
    void cancellingAStatementCancelsItsQueryAndLeavesNoScratchTable() {
        embedded.execute(GROW);
        Future<?> insert = start(() -> trino.execute("INSERT INTO t " + CUBE));
        await("state = 'RUNNING'", insert);

        trino.cancel();

        assertFails(insert, ErrorCode.CANCELLED);
        awaitCancelled();
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("10003");
        assertThat(registered()).isEmpty();
        assertThat(files("_firn_scratch")).isEmpty();
    }

    @Test
    void aTimeoutCancelsTheQuery() throws SQLException {
        embedded.execute(GROW);
        Properties settings = new Properties();
        settings.setProperty("default_volume", "s3://" + bucket);
        try (Connection jdbc = DriverManager.getConnection("jdbc:firn:" + folder, settings);
                Statement statement = jdbc.createStatement()) {
            statement.execute("USE WAREHOUSE big");
            statement.execute("SELECT MAX(k) FROM t");
            statement.setQueryTimeout(3);
            assertThatThrownBy(() -> statement.executeQuery(CUBE)).hasMessageContaining("at its timeout of 3 s");
        }
        awaitCancelled();
    }

    @Test
    void aFailedRefreshLeavesTheTableAsItWasAndTheNextGoesOn() {
        trino.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = FULL AS " + CUBE);
        embedded.execute(GROW);
        Future<?> refresh = start(() -> trino.dynamicTable("d").refresh());

        cluster.sql("CALL system.runtime.kill_query('" + await("state = 'RUNNING'", refresh) + "', 'By the test')");

        assertFails(refresh, ErrorCode.WAREHOUSE_FAILURE);
        assertThat(rows("SELECT * FROM d")).containsExactly("24");
        assertThat(files("_firn_scratch")).isEmpty();
        embedded.execute("DELETE FROM t WHERE k <> 1");
        trino.dynamicTable("d").refresh();
        assertThat(rows("SELECT * FROM d")).containsExactly("8");
    }

    @Test
    void upkeepRemovesWhatALostClusterLeftAndNoFileOfATable() throws IOException {
        trino.execute("CREATE TABLE copied DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT * FROM t");
        embedded.execute(GROW);
        Future<?> insert;
        String query;
        try (Meter way = cluster.meter()) {
            embedded.execute("ALTER WAREHOUSE big SET URL = '" + TrinoCluster.url(way) + "'");
            insert = start(() -> trino.execute("INSERT INTO copied " + CUBE));
            query = await("state = 'RUNNING'", insert);
            // Like a coordinator that has restarted, a worker does not know the query.
            way.redirect(URI.create(cluster.sql("SELECT http_uri FROM system.runtime.nodes WHERE NOT coordinator")
                    .get(0)));
            assertFails(insert, ErrorCode.WAREHOUSE_FAILURE);
        }
        cluster.sql("CALL system.runtime.kill_query('" + query + "', 'By the test')");
        embedded.upkeep().run();
        assertThat(registered()).as("within the grace period").hasSize(2);

        clock.set(clock.instant().plus(Duration.ofHours(25)));
        assertThat(embedded.upkeep().run())
                .anyMatch(result -> result.note().orElse("").startsWith("2 wait: Warehouse BIG got no answer"));
        embedded.execute("ALTER WAREHOUSE big SET URL = '" + cluster.url() + "'");
        assertThat(embedded.upkeep().run())
                .anyMatch(result -> result.target().startsWith("Scratch tables") && result.removed() == 2);

        assertThat(registered()).isEmpty();
        assertThat(files("_firn_scratch")).isEmpty();
        assertThat(files("/data/firn-")).hasSize(1);
        assertThat(rows("SELECT SUM(k) FROM copied")).containsExactly("6");

        // A file that was adopted is Firn's to delete.
        embedded.execute("TRUNCATE TABLE copied");
        for (int round = 0; round < 3; round++) {
            clock.set(clock.instant().plus(Duration.ofDays(8)));
            embedded.upkeep().run();
        }
        assertThat(files("/data/firn-")).isEmpty();
        assertThat(rows("SELECT SUM(k) FROM t")).containsExactly("49995006");
    }

    @Test
    void aCatalogThatIsNotThereIsNamedWithTheRemedy() {
        embedded.execute("ALTER WAREHOUSE big SET CATALOG = 'no \"such'");
        assertThatThrownBy(() -> trino.query("SELECT * FROM t"))
                .hasMessageContainingAll("no \"such", "register-table-procedure");
        assertThat(files("_firn_scratch")).isEmpty();
    }
}
