package dev.firn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.dml.ManagedTable;
import dev.firn.it.catalog.FakeCatalog.Reply;
import dev.firn.it.peer.Moto;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestFaultsIT extends CommitFaults<FakeRest> {
    private int users;

    @Override
    FakeRest newCatalog() throws IOException {
        return new FakeRest(folder, volume + "/catalog");
    }

    @Override
    List<Reply> lostAnswers() {
        return List.of(
                FakeRest.error(503, "ServiceUnavailableException", "The proxy gave up"),
                FakeRest.error(409, "CommitFailedException", "The proxy's second try was refused"),
                new Reply(0, ""));
    }

    private CatalogUser user(String options) {
        return CatalogUser.of(folder.resolve("user" + ++users), volume, options);
    }

    private String oauth(String secret) {
        return """
                CATALOG_SOURCE = POLARIS REST_CONFIG = (CATALOG_URI = '%s' CATALOG_NAME = 'sales')
                REST_AUTHENTICATION = (TYPE = OAUTH OAUTH_CLIENT_ID = 'firn' OAUTH_CLIENT_SECRET = '%s'
                  OAUTH_ALLOWED_SCOPES = ('PRINCIPAL_ROLE:ALL'))""".formatted(catalog.uri(), secret);
    }

    @Test
    void refreshesOutliveManyTokens() {
        catalog.expireTokens();
        try (CatalogUser user = user(oauth(FakeRest.SECRET)).linked("s")) {
            user.run(
                    "CREATE TABLE t (n INT); CREATE DYNAMIC TABLE total TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) n FROM t");
            for (int round = 1; round <= 6; round++) {
                catalog.expireTokens();
                user.run("INSERT INTO t VALUES (1)");
                catalog.onNextCommit(commit -> {
                    catalog.expireTokens();
                    return commit.get();
                });
                user.run("ALTER DYNAMIC TABLE total REFRESH");
            }
            assertThat(user.rows("SELECT n FROM total")).containsExactly("6");
        }
    }

    @Test
    void aWrongSecretIsNeverShownAndCanBeReplaced() {
        catalog.expireTokens();
        try (CatalogUser user = user(oauth("hunter2"))) {
            assertThatThrownBy(() -> user.linked("s"))
                    .hasMessageContaining("Check the integration's credentials")
                    .hasMessageNotContaining("hunter2");
            assertThat(user.rows("DESCRIBE CATALOG INTEGRATION outside")).noneMatch(row -> row.contains("hunter2"));
            user.run("ALTER CATALOG INTEGRATION outside SET REST_AUTHENTICATION = (OAUTH_CLIENT_SECRET = '"
                    + FakeRest.SECRET + "')");
            assertThat(user.linked("s").rows("SELECT CURRENT_SCHEMA()")).containsExactly("S");
        }
    }

    @Test
    void requestsCarryABearerTokenOrASignature() throws IOException {
        firn.run("CREATE TABLE t (n INT)");
        catalog.admit("Bearer abc"::equals);
        try (CatalogUser user =
                user(catalog.integration() + " REST_AUTHENTICATION = (TYPE = BEARER BEARER_TOKEN = 'abc')")) {
            user.linked("s").run("INSERT INTO t VALUES (1)");
        }
        // The keys are those that STS gave for the role, and so not the ones in the variables.
        catalog.admit(
                header -> header.matches("AWS4-HMAC-SHA256 Credential=ASIA\\w+/\\d+/eu-west-1/glue/aws4_request.*"));
        try (CatalogUser user = user("""
                CATALOG_SOURCE = ICEBERG_REST REST_CONFIG = (CATALOG_URI = '%s' CATALOG_API_TYPE = AWS_GLUE)
                REST_AUTHENTICATION = (TYPE = SIGV4 SIGV4_IAM_ROLE = 'arn:aws:iam::123456789012:role/lake' SIGV4_SIGNING_REGION = 'eu-west-1')
                PROPERTIES = ('client.credentials-provider.sts-endpoint' = '%s')""".formatted(catalog.uri(), Moto.endpoint()))) {
            user.linked("s").run("INSERT INTO t VALUES (2)");
            assertThat(user.rows("SELECT SUM(n) FROM t")).containsExactly("3");
        }
    }

    @Test
    void vendedKeysOpenFilesThatTheVolumesOwnCannot() {
        firn.run("CREATE TABLE t AS SELECT 1 n");
        try (CatalogUser user = user(catalog.integration())) {
            user.run("""
                    CREATE EXTERNAL VOLUME locked STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = '%s'
                      CREDENTIALS = (AWS_KEY_ID = 'nobody' AWS_SECRET_KEY = 'nothing')));
                    CREATE CATALOG INTEGRATION vending CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG ENABLED = TRUE
                      REST_CONFIG = (CATALOG_URI = '%s' ACCESS_DELEGATION_MODE = VENDED_CREDENTIALS);
                    CREATE DATABASE plain LINKED_CATALOG = (CATALOG = 'outside') EXTERNAL_VOLUME = 'locked';
                    CREATE DATABASE vended LINKED_CATALOG = (CATALOG = 'vending') EXTERNAL_VOLUME = 'locked'""".formatted(volume, catalog.uri()));
            user.assertFails(ErrorCode.STORAGE_FAILURE, "SELECT n FROM plain.s.t");
            user.run("CREATE TABLE vended.s.u AS SELECT n + 1 n FROM vended.s.t; INSERT INTO vended.s.u VALUES (3)");
        }
        assertThat(firn.rows("SELECT SUM(n) FROM u")).containsExactly("5");
    }

    @Test
    void aForbiddenRefreshChangesNothingAndBlocksNothing() {
        firn.run(
                "CREATE TABLE t (n INT); CREATE DYNAMIC TABLE copy TARGET_LAG = DOWNSTREAM AS SELECT n FROM t; INSERT INTO t VALUES (1)");
        IntStream.range(0, 3)
                .forEach(i -> catalog.onNextCommit(commit -> FakeRest.error(403, "ForbiddenException", "Read only")));
        firn.assertFails(ErrorCode.STORAGE_FAILURE, "ALTER DYNAMIC TABLE copy REFRESH");
        firn.run("ALTER DYNAMIC TABLE copy SUSPEND");
        assertThat(other.rows("SELECT n FROM copy")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noDropLetsTheCatalogPurge(boolean byClass) {
        String options = byClass
                ? "CATALOG_SOURCE = ICEBERG_CATALOG CATALOG_CLASS = 'org.apache.iceberg.rest.RESTCatalog' PROPERTIES = ('uri' = '"
                        + catalog.uri() + "')"
                : catalog.integration();
        try (CatalogUser user = user(options).linked("s")) {
            user.run("""
                    CREATE TABLE source AS SELECT 1 n;
                    CREATE TABLE dropped AS SELECT 2 n;
                    USE SCHEMA main.public;
                    CREATE TABLE t CATALOG_SYNC = 'outside' AS SELECT 3 n;
                    ALTER TABLE t RENAME TO u;
                    DROP TABLE u;
                    UNDROP TABLE u;
                    ALTER TABLE u UNSET CATALOG_SYNC;
                    CREATE ICEBERG TABLE c CATALOG = 'outside' CATALOG_NAMESPACE = 's' CATALOG_TABLE_NAME = 'source';
                    ALTER ICEBERG TABLE c CONVERT TO MANAGED BASE_LOCATION = 'c' DROP_FROM_SOURCE_CATALOG = TRUE""");
            Table dropped = catalog.table("s.dropped");
            user.run("DROP TABLE linked.s.dropped");

            assertThat(user.rows("SHOW TABLES IN DATABASE linked")).isEmpty();
            // Read past the lakehouse's cache.
            for (Table table : List.of(
                    dropped,
                    user.session().table("u").iceberg(),
                    user.session().table("c").iceberg())) {
                assertThat(dropped.io()
                                .newInputFile(table.currentSnapshot().manifestListLocation())
                                .exists())
                        .isTrue();
            }
        }
    }

    @Test
    void aCatalogThatDropsOnlyWithAPurgeKeepsItsTable() {
        firn.run("CREATE TABLE t AS SELECT 1 n");
        catalog.onNextNameChange(drop -> FakeRest.error(400, "BadRequestException", "Purge is required"));

        assertRefused("DROP TABLE t", "Purge is required");
        assertThat(firn.rows("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void aRenameWhoseAnswerIsLostKeepsTheDefinition() {
        firn.run("CREATE TABLE t AS SELECT 1 n; CREATE DYNAMIC TABLE a TARGET_LAG = DOWNSTREAM AS SELECT n FROM t");
        catalog.onNextNameChange(rename -> {
            rename.get();
            return catalog.unavailable();
        });
        firn.run("ALTER DYNAMIC TABLE a RENAME TO b");
        catalog.onNextNameChange(rename -> {
            rename.get();
            catalog.setDown(true);
            return catalog.unavailable();
        });
        firn.assertFails(ErrorCode.COMMIT_UNKNOWN, "ALTER DYNAMIC TABLE b RENAME TO c");
        catalog.setDown(false);

        firn.run("INSERT INTO t VALUES (2); ALTER DYNAMIC TABLE c REFRESH");
        assertThat(other.rows("SELECT SUM(n) FROM c")).containsExactly("3");
    }

    /** What others do before Firn looks takes away its snapshot, its manifest, or the one that took its place. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInsertLandsOnceThoughItsSnapshotIsNotListed(boolean oneSnapshot) {
        if (oneSnapshot) {
            catalog.listOneSnapshot();
        }
        firn.run("CREATE TABLE t AS SELECT 0 n; INSERT INTO t VALUES (0)");
        int expected = 0;
        for (int status : List.of(504, 409)) {
            for (boolean applied : List.of(true, false)) {
                catalog.onNextCommit(commit -> {
                    if (applied) {
                        commit.get();
                    }
                    other.run(
                            "INSERT INTO t VALUES (0); INSERT OVERWRITE INTO t SELECT * FROM t; INSERT INTO t VALUES (0)");
                    expireAllButCurrent();
                    return FakeRest.error(status, "Failed", "No answer");
                });
                firn.run("INSERT INTO t VALUES (1)");
                assertThat(other.rows("SELECT SUM(n) FROM t")).containsExactly(String.valueOf(++expected));
            }
        }
    }

    private void expireAllButCurrent() {
        catalog.table("s.t")
                .expireSnapshots()
                .expireOlderThan(Long.MAX_VALUE)
                .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
                .commit();
    }

    @Test
    void anInsertThatWasRolledBackIsNotSentAgain() {
        firn.run("CREATE TABLE t AS SELECT 0 n; INSERT INTO t VALUES (0)");
        long before = catalog.table("s.t").currentSnapshot().snapshotId();
        catalog.onNextCommit(commit -> {
            commit.get();
            catalog.table("s.t").manageSnapshots().rollbackTo(before).commit();
            expireAllButCurrent();
            return catalog.unavailable();
        });

        firn.run("INSERT INTO t VALUES (1)");
        assertThat(other.rows("SELECT SUM(n) FROM t")).containsExactly("0");
    }

    @Test
    void anInsertThatLeftNoTraceIsUnknown() {
        firn.run("CREATE TABLE t AS SELECT 0 n; INSERT INTO t VALUES (0)");
        catalog.onNextCommit(commit -> {
            commit.get();
            other.run("INSERT OVERWRITE INTO t SELECT * FROM t; INSERT INTO t VALUES (0)");
            catalog.listOneSnapshot();
            return catalog.unavailable();
        });

        firn.assertFails(ErrorCode.COMMIT_UNKNOWN, "INSERT INTO t VALUES (1)");
        assertThat(other.rows("SELECT SUM(n) FROM t")).containsExactly("1");
    }

    @Test
    void createOrAlterChangesATableThatAnotherLakehouseThenFindsUnchanged() {
        String wanted = "CREATE OR ALTER ICEBERG TABLE t (n BIGINT PRIMARY KEY, m INT DEFAULT 2) CLUSTER BY (m)";
        firn.run(
                "CREATE OR ALTER ICEBERG TABLE t (n INT, gone DATE) PARTITION BY (gone); INSERT INTO t VALUES (1, NULL)");
        firn.run(wanted);

        assertThat(other.rows(wanted)).containsExactly("Table T is unchanged.");
        assertThat(other.rows("SELECT * FROM t")).containsExactly("1|2");
    }

    @Test
    void aReplacementThatArrivesAfterItsRetryTakesNoRowsAway() {
        firn.run("CREATE TABLE t AS SELECT 1 n");
        List<Supplier<Reply>> held = new CopyOnWriteArrayList<>();
        firn.run("CREATE OR REPLACE TABLE t (n INT); INSERT INTO t VALUES (1)");
        catalog.onNextCommit(commit -> {
            held.add(commit);
            return catalog.unavailable();
        });
        firn.run("CREATE OR REPLACE TABLE t (n INT); INSERT INTO t VALUES (2)");

        assertThat(held.get(0).get().status()).isEqualTo(409);
        assertThat(other.rows("SELECT n FROM t")).containsExactly("2");
    }

    @Test
    void whatFollowsATableWithOneSnapshotIsRightOrFails() {
        catalog.listOneSnapshot();
        firn.run("""
                CREATE TABLE t AS SELECT 1 n;
                CREATE DYNAMIC TABLE copy TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT n FROM t;
                CREATE DYNAMIC TABLE main.public.total TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) n FROM linked.s.copy;
                CREATE STREAM main.public.changes ON TABLE t;
                CREATE TABLE main.public.p CATALOG_SYNC = 'outside' AS SELECT 1 n""");
        for (int round = 1; round <= 2; round++) {
            other.run("INSERT INTO t VALUES (10); UPDATE t SET n = n + 1 WHERE n < 10");
            firn.run("ALTER DYNAMIC TABLE main.public.total REFRESH; INSERT INTO main.public.p VALUES (1)");
            assertThat(firn.rows("SELECT n FROM main.public.total")).containsExactly(String.valueOf(1 + 11 * round));
        }

        assertThatThrownBy(() -> firn.rows("SELECT n FROM main.public.changes")).hasMessageContaining("stale");
        assertThat(firn.runDue()).isEmpty();
        assertThat(other.rows("SELECT SUM(n) FROM public.p")).containsExactly("3");
    }

    @Test
    void syncChangesColumnsPartitioningAndPropertiesWithoutADrop() {
        firn.run("CREATE TABLE main.public.t CATALOG_SYNC = 'outside' AS SELECT 1 n, 'a' s");
        firn.run("""
                USE SCHEMA main.public;
                ALTER TABLE t ADD COLUMN m INT;
                ALTER TABLE t RENAME COLUMN s TO "Text";
                ALTER TABLE t CLUSTER BY (n);
                INSERT INTO t VALUES (2, 'b', 3);
                ALTER TABLE t DROP CLUSTERING KEY""");

        assertThat(((HasTableOperations) catalog.table("public.t"))
                        .operations()
                        .current()
                        .metadataFileLocation())
                .doesNotEndWith(".firn.metadata.json");
        assertThat(firn.runDue()).isEmpty();
        assertThat(other.rows("SELECT n, \"Text\", m FROM public.t ORDER BY n")).containsExactly("1|a|NULL", "2|b|3");

        catalog.table("public.t").updateProperties().set("owner", "finance").commit();
        firn.run("INSERT INTO t (n) VALUES (3)");
        assertThat(firn.described("SYNC_STOPPED")).containsExactly("public.t");
    }

    @Test
    void aReasonThatRepeatsATokenIsShownWithoutIt() {
        try (CatalogUser user = user(oauth(FakeRest.SECRET)).linked("s")) {
            catalog.refuseCommits(FakeRest.error(422, "Refused", "Not with Bearer t1 for " + FakeRest.SECRET));

            assertThatThrownBy(() -> user.run("CREATE TABLE t (n INT)"))
                    .hasMessageContaining("Not with Bearer *** for ***")
                    .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain(FakeRest.SECRET));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAdministratorSettlesWhatNothingProves(boolean applied) {
        firn.run("CREATE TABLE t (n INT)");
        ManagedTable table = firn.session().table("t");
        List<Record> batch = List.of(GenericRecord.create(table.schema()).copy("n", 1L));
        goDown(applied);
        assertThatThrownBy(() -> table.batch("first").append(batch)).hasMessageContaining("cannot say whether");
        String settle = "SELECT SYSTEM$SETTLE_CATALOG_COMMIT('%s', %s)"
                .formatted(firn.described("UNSETTLED_COMMIT").get(0).split(" ")[0], applied);

        firn.run(settle);
        firn.assertFails(ErrorCode.OBJECT_NOT_FOUND, settle);
        catalog.setDown(false);

        assertThat(table.batch("first").append(batch)).isEqualTo(applied ? 0 : 1);
        assertThat(other.rows("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void syncTakesItsOwnUnansweredCommitsForItsOwn() {
        firn.run("CREATE TABLE main.public.t CATALOG_SYNC = 'outside' AS SELECT 1 n");
        goDown(true);
        firn.run(
                "ALTER TABLE main.public.t ADD COLUMN m INT; ALTER TABLE main.public.t DROP COLUMN m; INSERT INTO main.public.t VALUES (2)");
        catalog.setDown(false);

        assertThat(firn.runDue()).isEmpty();
        assertThat(other.rows("SELECT * FROM public.t ORDER BY n")).containsExactly("1", "2");
    }

    /** Format 1 counted no senders, and took a refusal for an unknown outcome. */
    @Test
    void anIntentOfFormatOneThatTheCatalogRefusesIsWithdrawn() throws SQLException {
        catalog.refuseCommits(catalog.unavailable());
        firn.assertFails(ErrorCode.COMMIT_UNKNOWN, "CREATE TABLE t (n INT COMMENT 'refused')");
        try (Connection metastore = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("firn/metastore.db"));
                Statement sql = metastore.createStatement()) {
            assertThat(sql.executeUpdate("""
                    UPDATE firn_entries SET value = json_set(
                      json_remove(value, '$.senders', '$.names', '$.proposal.requirements', '$.proposal.marker'),
                      '$.takenUp', json('true'))
                    WHERE key LIKE 'intent/%'""")).isOne();
        }
        catalog.refuseCommits(null);
        catalog.onNextCommit(commit -> FakeRest.error(422, "Refused", "Not like that"));

        firn.run("CREATE TABLE t AS SELECT 1 m");
        assertThat(other.rows("SELECT m FROM t")).containsExactly("1");
    }

    @Test
    void tooManyRequestsIsARefusal() {
        catalog.refuseCommits(FakeRest.error(429, "TooManyRequests", "Slow down"));

        assertRefused("CREATE TABLE t (n INT)", "Slow down");
        assertThat(firn.described("UNSETTLED_COMMIT")).isEmpty();
    }

    /** The one snapshot has no parent, and yet is not the table's first. */
    @Test
    void whatBeganOnAnEmptyTableMissesNoRowOfATableWithOneSnapshot() {
        catalog.listOneSnapshot();
        firn.run("""
                CREATE TABLE t (n INT);
                USE SCHEMA main.public;
                CREATE DYNAMIC TABLE copy TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT n FROM linked.s.t;
                CREATE STREAM changes ON TABLE linked.s.t;
                CREATE STREAM inserts ON TABLE linked.s.t INSERT_ONLY = TRUE""");
        other.run("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)");
        firn.run("ALTER DYNAMIC TABLE copy REFRESH");

        assertThat(firn.rows("SELECT n FROM copy ORDER BY n")).containsExactly("1", "2");
        assertThat(firn.rows("SELECT n FROM changes ORDER BY n")).containsExactly("1", "2");
        assertThatThrownBy(() -> firn.rows("SELECT n FROM inserts")).hasMessageContaining("stale");
    }
}
