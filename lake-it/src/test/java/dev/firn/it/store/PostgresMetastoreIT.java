package dev.firn.it.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.catalog.internal.metastore.MetastoreContract;
import dev.firn.catalog.internal.metastore.PostgresMetastore;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Postgres;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresMetastoreIT extends MetastoreContract {
    private final String database = Postgres.newDatabase();

    @TempDir
    Path dir;

    @Override
    protected Metastore open() {
        return PostgresMetastore.open(PostgresUrl.parse(Postgres.withLogin(database)));
    }

    @Test
    void connectionsThatTheServerEndedAreReplaced() {
        try (Metastore store = open()) {
            store.commit("first", List.of(), List.of(new Change.Put("a", "1")));
            Postgres.execute(
                    database,
                    "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
                            + " WHERE application_name = 'Firn' AND datname = current_database()");

            assertThat(store.commit("second", List.of(new Condition.Present("a")), List.of()))
                    .isEqualTo(Metastore.Outcome.DONE);
        }
    }

    @Test
    void eachSchemaIsALakehouseWhoseFirstOpenerChoosesWhereTablesGo() {
        Postgres.execute(database, "CREATE SCHEMA other");
        String bucket = "s3://" + Minio.newBucket() + "/";
        String other = database + "?currentSchema=other";
        builder().set("default_volume", bucket).open(other).close();

        try (Lakehouse lake = builder().open(other);
                Session session = lake.session();
                Metastore.View untouched = open().view()) {
            session.execute("CREATE TABLE t AS SELECT 1 AS n");
            assertThat(session.table("t").metadataLocation()).startsWith(bucket);
            assertThat(untouched.version()).isZero();
        }
    }

    @Test
    void eachMistakeInTheUrlIsNamedWithoutThePassword() {
        assertThatThrownBy(() -> builder().open(database + "?password=hunter2"))
                .hasMessageContaining("refused the login")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> builder().open(Postgres.url("nowhere")))
                .hasMessageContaining("a database that does not exist");
        assertThatThrownBy(() -> builder().open(database + "?currentSchema=nowhere"))
                .hasMessageContaining("has no schema");
    }

    private Lakehouse.Builder builder() {
        return Lakehouse.builder()
                .set("metastore_user", Postgres.USER)
                .set("metastore_password", Postgres.PASSWORD)
                .set("cache_dir", dir.resolve("cache").toString())
                .set("scratch_dir", dir.resolve("scratch").toString());
    }
}
