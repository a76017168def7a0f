package dev.firn.ddl;

import static dev.firn.testing.Lakes.assertFails;
import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.catalog.CatalogSpec;
import dev.firn.dml.TableSpec;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.StreamSpec;
import dev.firn.dynamic.TaskSpec;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.PipeSpec;
import dev.firn.external.StageSpec;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.statement.DatabaseSpec;
import dev.firn.statement.SchemaSpec;
import dev.firn.statement.ViewSpec;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.VolumeSpec;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The typed API of volumes, catalog integrations, databases, schemas and views. */
class CollectionsTest {
    @TempDir
    Path dir;

    private OpenLakehouse lake;
    private Session session;

    @BeforeEach
    void open() {
        lake = (OpenLakehouse) Lakehouse.open(dir.resolve("lake").toString());
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void deploy() {
        session.volumes().createOrAlter(VolumeSpec.named("lake").at(StorageSpec.at(dir.resolve("volume"))));
        session.catalogs().createOrAlter(CatalogSpec.folder("files", "lake").baseLocation("catalog"));
        session.catalogs()
                .createOrAlter(CatalogSpec.rest("corp", URI.create("http://127.0.0.1:9"))
                        .oauth("id", "hunter2", "read"));
        session.catalogs()
                .createOrAlter(CatalogSpec.glue("aws")
                        .region("us-east-1")
                        .credentials("hunter1", "hunter2")
                        .property("glue.endpoint", "http://127.0.0.1:9"));
        session.databases()
                .createOrAlter(DatabaseSpec.named("linked").linkedTo("files").volume("lake"));
        session.databases()
                .createOrAlter(DatabaseSpec.named("shop")
                        .volume("lake")
                        .dataRetentionDays(3)
                        .comment("ours"));
        session.schemas().createOrAlter(SchemaSpec.named("scratch").lifetime(Lifetime.TRANSIENT));
        session.views().createOrAlter(ViewSpec.named("one").query("\n SELECT 1 AS n; -- the end"));
    }

    private long commits() {
        return lake.commits().values().stream().mapToLong(LongAdder::sum).sum();
    }

    @Test
    void aBareNameListsADatabaseOrElseASchema() {
        session.executeScript("CREATE VIEW one AS SELECT 1 n; CREATE SCHEMA main; CREATE VIEW two AS SELECT 2 n");

        assertThat(session.views().list("public"))
                .extracting(view -> view.name().last())
                .containsExactly("ONE");
        assertThat(session.views().list("main")).hasSize(2);
        assertFails(() -> session.views().list("nope"), ErrorCode.OBJECT_NOT_FOUND, "NOPE does not exist");
    }

    @Test
    void aNullIsRefusedBeforeAnOpenTransactionIsCommitted() {
        session.executeScript("CREATE TABLE t (n INT); BEGIN; INSERT INTO t VALUES (1)");

        assertThatNullPointerException().isThrownBy(() -> session.views().create(null));
        assertThatNullPointerException().isThrownBy(() -> session.views().validate(null));
        assertThatNullPointerException().isThrownBy(() -> session.views().get(null));
        assertThatNullPointerException().isThrownBy(() -> session.views().find(null));
        assertThatNullPointerException().isThrownBy(() -> session.views().ddl(null));

        session.execute("ROLLBACK");
        assertThat(rows(session, "SELECT n FROM t")).isEmpty();
    }

    /** A missing value must not quietly stand for the default: a stage without its URL is an internal one. */
    @Test
    void noSetterOfASpecTakesNull() {
        List<Object> specs = List.of(
                TableSpec.named("a"),
                ExternalTableSpec.named("a"),
                DynamicTableSpec.named("a"),
                TaskSpec.named("a"),
                StreamSpec.named("a"),
                PipeSpec.named("a"),
                StageSpec.named("a"),
                FileFormatSpec.csv(),
                VolumeSpec.named("a"),
                StorageSpec.at(dir),
                CatalogSpec.glue("a"),
                ColumnSpec.named("a"),
                DatabaseSpec.named("a"),
                ViewSpec.named("a"));
        for (Object spec : specs) {
            for (Method setter : spec.getClass().getMethods()) {
                if (setter.getParameterCount() == 1
                        && setter.getReturnType().isInstance(spec)
                        && !setter.getParameterTypes()[0].isPrimitive()
                        && !setter.getAnnotatedParameterTypes()[0].isAnnotationPresent(Nullable.class)) {
                    assertThatThrownBy(() -> setter.invoke(spec, (Object) null), "%s", setter)
                            .hasCauseInstanceOf(NullPointerException.class);
                }
            }
        }
    }

    @Test
    void deployingAgainCommitsNothing() {
        deploy();
        long before = commits();
        assertThat(before).isPositive();
        session.databases().use("main");

        deploy();

        assertThat(commits()).isEqualTo(before);
        assertThat(rows(session, "SELECT CURRENT_DATABASE(), CURRENT_SCHEMA(), n FROM one"))
                .containsExactly("SHOP|SCRATCH|1");
    }

    @Test
    void theSpecThatIsReadBackChangesNothing() {
        deploy();
        long before = commits();

        session.volumes().createOrAlter(session.volumes().get("lake"));
        session.catalogs().list().forEach(session.catalogs()::createOrAlter);
        session.databases().list().forEach(session.databases()::createOrAlter);
        session.schemas().list("shop").forEach(session.schemas()::createOrAlter);
        session.views().list().forEach(session.views()::createOrAlter);

        assertThat(commits()).isEqualTo(before);
        assertThat(session.databases().get("shop"))
                .isEqualTo(DatabaseSpec.named("SHOP")
                        .comment("ours")
                        .dataRetentionDays(3)
                        .volume("lake"));
    }

    @Test
    void eachWayToCreateTreatsATakenNameInItsOwnWay() {
        ViewSpec first = ViewSpec.named("v").query("SELECT 1 AS n");
        assertThat(session.views().create(first).name()).hasToString("MAIN.PUBLIC.V");

        assertFails(() -> session.views().create(first), ErrorCode.OBJECT_EXISTS, "already exists");
        assertThat(session.views()
                        .createIfNotExists(first.query("SELECT 2 AS n"))
                        .query())
                .contains("SELECT 1 AS n");
        assertThat(session.views().createOrReplace(first.query("SELECT 3 AS n")).query())
                .contains("SELECT 3 AS n");
        assertThat(session.views().find("v")).isPresent();
        assertThat(session.views().dropIfExists("v")).isTrue();
        assertThat(session.views().dropIfExists("v")).isFalse();
        assertThat(session.views().find("v")).isEmpty();
        assertFails(() -> session.views().drop("v"), ErrorCode.OBJECT_NOT_FOUND, "MAIN.PUBLIC.V");
    }

    @Test
    void validatingFindsMistakesAndChangesNothing() {
        long before = commits();

        session.databases().validate(DatabaseSpec.named("other"));
        session.views().validate(ViewSpec.named("v").query("SELECT 1 AS n").lifetime(Lifetime.TEMPORARY));
        assertFails(
                () -> session.views().validate(ViewSpec.named("v").query("SELECT nope")),
                ErrorCode.COLUMN_NOT_FOUND,
                "^");

        assertThat(commits()).isEqualTo(before);
        assertThat(rows(session, "SELECT CURRENT_DATABASE()")).containsExactly("MAIN");
        assertThat(session.databases().find("other")).isEmpty();
    }

    @Test
    void aSpecIsCheckedAsItsStatementIs() {
        CatalogSpec rest = CatalogSpec.rest("c", URI.create("http://127.0.0.1:9"));

        assertFails(
                () -> session.volumes().create(VolumeSpec.named("v")),
                ErrorCode.INVALID_OPTION,
                "one location or more");
        assertFails(
                () -> session.catalogs().create(rest.baseLocation("x")),
                ErrorCode.INVALID_OPTION,
                "BASE_LOCATION does not go with");
        assertFails(
                () -> session.catalogs().create(rest.option("BEARER_TOKEN", "x")),
                ErrorCode.INVALID_OPTION,
                "BEARER_TOKEN");
        assertFails(
                () -> session.catalogs().create(rest.refreshInterval(Duration.ZERO)),
                ErrorCode.INVALID_OPTION,
                "from 30 to 86400");
        assertFails(
                () -> session.databases().create(DatabaseSpec.named("d").dataRetentionDays(91)),
                ErrorCode.INVALID_OPTION,
                "from 0 to 90");
        assertFails(
                () -> session.databases().create(DatabaseSpec.named("d").volume("nope")),
                ErrorCode.OBJECT_NOT_FOUND,
                "NOPE");
        assertFails(
                () -> session.databases().create(DatabaseSpec.named("d").allowWrites(false)),
                ErrorCode.INVALID_OPTION,
                "no catalog");
        assertFails(
                () -> session.views().create(ViewSpec.named("v").query("SELECT 1; DROP DATABASE main")),
                ErrorCode.SYNTAX_ERROR,
                "DROP");
        assertFails(() -> session.schemas().list("main.public"), ErrorCode.INVALID_ARGUMENT, "cannot hold");
    }

    @Test
    void onlyTheOwnerGetsASpecWithItsSecretsAndNoTextShowsThem() {
        deploy();
        StorageSpec bucket = StorageSpec.at("s3://bucket/").endpoint("http://127.0.0.1:9");
        VolumeSpec volume = VolumeSpec.named("KEYED").at(bucket.credentials("hunter1", "hunter2"));
        session.volumes().create(volume);
        session.executeScript("""
                CREATE ROLE guest; CREATE USER ann DEFAULT_ROLE = guest; GRANT ROLE guest TO USER ann;
                GRANT USAGE ON EXTERNAL VOLUME keyed TO ROLE guest; GRANT USAGE ON INTEGRATION corp TO ROLE guest""");

        assertThat(session.volumes().get("keyed")).isEqualTo(volume);
        assertThat(session.volumes().list()
                        + session.volumes().ddl("keyed")
                        + session.catalogs().list()
                        + session.catalogs().ddl("corp")
                        + session.catalogs().ddl("aws"))
                .doesNotContain("hunter");
        try (Session ann = lake.session("ann")) {
            assertThat(ann.volumes().get("keyed")).isEqualTo(volume.at(bucket));
            assertThat(ann.catalogs().get("corp").secrets()).isEmpty();
        }
    }

    @Test
    void anObjectWhoseSecretsAreUnderALostKeyCanBeKeptOrReplaced() {
        String folder = dir.resolve("keyed").toString();
        VolumeSpec volume = VolumeSpec.named("V")
                .at(StorageSpec.at("s3://bucket/")
                        .endpoint("http://127.0.0.1:9")
                        .credentials("id", "secret"));
        try (Lakehouse first = Lakehouse.builder().set("secret_key", "one").open(folder)) {
            first.session().volumes().create(volume);
        }

        try (Lakehouse second = Lakehouse.builder().set("secret_key", "two").open(folder);
                Session rekeyed = second.session()) {
            assertFails(() -> rekeyed.volumes().get("v"), ErrorCode.INVALID_STATE, "cannot be decrypted");
            assertThat(rows(rekeyed, """
                            CREATE EXTERNAL VOLUME IF NOT EXISTS v STORAGE_LOCATIONS = ((
                              NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file:///unused/'))""")).containsExactly("V already exists, statement succeeded.");
            assertThat(rekeyed.volumes().createOrReplace(volume)).isEqualTo(volume);
        }
    }

    @Test
    void theScriptOfADatabaseRunsWhateverOrderItsObjectsWereMadeIn() {
        session.executeScript("""
                CREATE DATABASE shop; CREATE SCHEMA a; CREATE SCHEMA z;
                CREATE TABLE z.base (n INT, top INT);
                CREATE VIEW z.middle AS SELECT n FROM base;
                CREATE FUNCTION z.twice(n INT) RETURNS INT AS 'n * 2';
                CREATE VIEW a.top AS SELECT z.twice(n) AS n FROM z.middle;
                CREATE VIEW z.above AS SELECT n FROM a.top;
                CREATE OR REPLACE VIEW z.middle AS SELECT n + 1 AS n FROM base;
                CREATE OR REPLACE TABLE z.base (n INT, top INT, middle INT)""");
        String script = session.databases().ddl("shop");
        session.databases().drop("shop");

        session.executeScript(script);

        session.execute("INSERT INTO shop.z.base (n) VALUES (1)");
        assertThat(rows(session, "SELECT * FROM shop.z.above")).containsExactly("4");
    }
}
