package dev.firn.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RolesTest {
    private Lakehouse lake;
    private Session admin;
    private Duration elapsed = Duration.ZERO;

    @BeforeEach
    void open(@TempDir Path dir) {
        Clock clock = ((java.time.InstantSource) () -> Instant.now().plus(elapsed)).withZone(ZoneOffset.UTC);
        lake = Lakehouse.builder().clock(clock).open(dir.toString());
        admin = lake.session();
        admin.executeScript("""
                CREATE TABLE t AS SELECT 1 AS n;
                CREATE ROLE maker; CREATE USER ann DEFAULT_ROLE = maker; GRANT ROLE maker TO USER ann;
                GRANT USAGE ON DATABASE main TO maker; GRANT ALL ON SCHEMA public TO maker; GRANT SELECT ON TABLE t TO maker""");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void aScheduledRefreshRunsAsAnOwnerThatTheOpenerDoesNotHold() {
        Session ann = lake.session("ann");
        ann.execute(
                "CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT MAX(n) AS n, CURRENT_ROLE() AS who FROM t");
        admin.execute("INSERT INTO t VALUES (2)");
        elapsed = Duration.ofMinutes(2);
        assertThat(lake.runDue()).allMatch(job -> job.failure().isEmpty());
        assertThat(ann.query("SELECT * FROM d").toList()).map(Row::toString).containsExactly("2|MAKER");

        admin.executeScript("INSERT INTO t VALUES (3); REVOKE SELECT ON TABLE t FROM maker");
        elapsed = Duration.ofMinutes(4);
        assertThat(lake.runDue()).anyMatch(job -> job.failure().toString().contains("not authorized"));
        assertThat(ann.query("SELECT * FROM d").toList()).map(Row::toString).containsExactly("2|MAKER");
    }

    @Test
    void anOpenSessionLosesARevokedRoleAtItsNextStatement() {
        Session ann = lake.session("ann");
        ann.execute("BEGIN");
        assertThat(ann.table("t").scan().toList()).hasSize(1);

        admin.execute("REVOKE ROLE maker FROM USER ann");

        assertThatThrownBy(() -> ann.table("t")).hasMessageContaining("not authorized");
        assertThatThrownBy(() -> ann.execute("USE ROLE sysadmin")).hasMessageContaining("not granted");
    }

    @Test
    void aTypedWriteNeedsItsOwnPrivilege() {
        ManagedTable table = lake.session("ann").table("t");
        assertThatThrownBy(() -> table.append(List.of())).hasMessageContaining("lacks INSERT");

        admin.execute("GRANT INSERT ON TABLE t TO maker");

        assertThat(table.append(List.of())).isZero();
        assertThatThrownBy(() -> table.overwrite(List.of())).hasMessageContaining("lacks DELETE");
        assertThatThrownBy(() -> table.upsert(List.of(), Upsert.byKey("n"))).hasMessageContaining("lacks UPDATE");
    }
}
