package dev.firn.ddl;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.testing.Lakes;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kind of object that is declared in this one file, as docs/architecture.md shows, is a whole part of the language. */
class NewKindTest {
    public record Quota(int most) {}

    private static final ObjectKind<Quota> KIND =
            ObjectKind.of("DISK QUOTA", ObjectKind.Level.SCHEMA, Quota.class).granting(Privilege.MONITOR);

    private static final Feature QUOTAS = ObjectType.of(
                    new DefinitionService<>(KIND),
                    SqlAdapter.ofOptions(
                            (options, context) ->
                                    new Quota(options.integer("MOST", 1, 1000).orElse(100)),
                            (quota, ddl) -> ddl.option("MOST", quota.most())))
            .newToGrammar()
            .show((show, context) -> ShowFilter.<Quota>listing().result(ShowFilter.objects(KIND, show, context)))
            .undroppable();

    @TempDir
    Path dir;

    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open() {
        lake = Lakes.instrumented(dir, instruments -> instruments.withFeatures(QUOTAS));
        session = lake.session();
        session.execute("CREATE DISK QUOTA q MOST = 5 COMMENT = 'few'");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void itIsAlteredPrintedClonedDroppedAndRestored() {
        assertThat(rows(session, "CREATE OR ALTER DISK QUOTA q MOST = 5 COMMENT = 'few'"))
                .containsExactly("Disk quota Q is unchanged.");
        session.executeScript("""
                CREATE OR ALTER DISK QUOTA q MOST = 7; DROP DISK QUOTA q; UNDROP DISK QUOTA q;
                CREATE DATABASE copy CLONE main""");

        assertThat(rows(session, "SELECT GET_DDL('DISK_QUOTA', 'q', TRUE)"))
                .containsExactly("create or replace DISK QUOTA COPY.PUBLIC.Q\nMOST = 7;");
        assertThat(session.schemas().ddl("main.public")).contains("DISK QUOTA Q");
        assertThatThrownBy(() -> session.execute("CREATE DISK QUOTA other MOST = 0"))
                .hasMessageContaining("from 1 to 1000");
    }

    @Test
    void itHasPrivileges() {
        session.executeScript("""
                CREATE USER ann; GRANT USAGE ON DATABASE main TO ROLE public; GRANT USAGE ON SCHEMA public TO ROLE public""");
        try (Session ann = lake.session("ann")) {
            assertThat(rows(ann, "SHOW DISK QUOTAS")).isEmpty();
            assertThatThrownBy(() -> ann.execute("CREATE DISK QUOTA mine"))
                    .hasMessageContaining("lacks CREATE DISK QUOTA");

            session.executeScript("""
                    GRANT MONITOR ON DISK QUOTA q TO ROLE public; GRANT CREATE DISK QUOTA ON SCHEMA public TO ROLE public""");
            ann.execute("CREATE DISK QUOTA mine");

            assertThat(rows(ann, "SHOW DISK QUOTAS")).hasSize(2);
            assertThatThrownBy(() -> ann.execute("DROP DISK QUOTA q")).hasMessageContaining("lacks OWNERSHIP");
        }
    }
}
