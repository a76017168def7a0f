package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.TrinoCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements on a Trino warehouse that reaches the lakehouse through a read-only {@code firn serve}. */
class TrinoWarehouseIT {
    private static TrinoCluster cluster;
    private static Lakehouse lake;
    private static FirnServer server;
    private static Session embedded;
    private static Session trino;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException {
        cluster = TrinoCluster.shared();
        lake = TrinoCluster.lakehouse().open(folder.toString());
        server = new FirnServer(folder.toString());
        embedded = lake.session();
        trino = lake.session();
        trino.execute(cluster.createWarehouse("big", cluster.addCatalog(server.uri())));
    }

    @AfterAll
    static void close() {
        server.close();
        lake.close();
    }

    private static List<String> rows(Session session, String sql) {
        return session.query(sql).toList().stream().map(Row::toString).sorted().toList();
    }

    private static void assertSame(String sql) {
        assertThat(rows(trino, sql)).as(sql).isNotEmpty().isEqualTo(rows(embedded, sql));
    }

    @Test
    void theClusterHasTwoWorkers() {
        assertThat(cluster.sql("SELECT node_id FROM system.runtime.nodes WHERE NOT coordinator"))
                .hasSize(2);
    }

    @Test
    void everyTypeIsReadAndWrittenAlike() {
        embedded.execute("""
                CREATE ICEBERG TABLE typed (b BOOLEAN, i INT, l BIGINT, n NUMBER(30, 4), s NUMBER(5, 2), r FLOAT, d DOUBLE, "Odd Name" VARCHAR,
                  x BINARY, u UUID, day DATE, t TIME, ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, v VARIANT, file_index INT)""");
        embedded.execute("""
                INSERT INTO typed SELECT TRUE, -7, 9007199254740993, 12345678901234567890.1234, -0.05, 1.5, 'NaN'::DOUBLE, 'it''s é',
                  'CAFE'::BINARY, 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID, '0001-02-03'::DATE, '23:59:59.999999'::TIME,
                  '1500-01-01 01:02:03.000004'::TIMESTAMP_NTZ, '2024-03-10 02:30:00.5 +05:30'::TIMESTAMP_LTZ, PARSE_JSON('{"b": 1, "a": [null]}'), 1""");
        embedded.execute("INSERT INTO typed (i) VALUES (1)");
        assertSame("SELECT * FROM typed");
    }

    @Test
    void aTableIsReadAtItsSnapshotWithItsDeletesAndColumns() {
        for (int version : List.of(2, 3)) {
            String table = "versions_" + version;
            embedded.execute("CREATE TABLE " + table + " ICEBERG_VERSION = " + version
                    + " AS SELECT SEQ8() AS k FROM TABLE(GENERATOR(ROWCOUNT => 100))");
            embedded.execute("DELETE FROM " + table + " WHERE k % 10 = 3");
            embedded.execute("SET before = LAST_QUERY_ID()");
            String before = rows(embedded, "SELECT $before").get(0);
            embedded.execute("ALTER TABLE " + table + " ADD COLUMN note VARCHAR DEFAULT 'old'");
            embedded.execute("ALTER TABLE " + table + " RENAME COLUMN k TO id");
            embedded.execute("UPDATE " + table + " SET note = 'new' WHERE id < 5");
            assertSame("SELECT * FROM " + table);
            assertSame("SELECT * FROM " + table + " AT(STATEMENT => '" + before + "')");
        }
    }
}
