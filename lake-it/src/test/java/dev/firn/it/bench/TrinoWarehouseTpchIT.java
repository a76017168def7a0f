package dev.firn.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.it.bench.harness.TpchData;
import dev.firn.it.bench.harness.TpchLake;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Meter;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.TrinoCluster;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TPC-H on both warehouses: at scale 0.01, or with {@code FIRN_IT_THOROUGH} at scale 1. */
class TrinoWarehouseTpchIT {
    private static final boolean THOROUGH = System.getenv("FIRN_IT_THOROUGH") != null;

    @TempDir
    Path folder;

    private static List<String> rows(Session session, String sql) {
        return session.query(sql).toList().stream().map(Row::toString).toList();
    }

    @Test
    void theTwentyTwoQueriesGiveTheSameRows() throws IOException, SQLException {
        TrinoCluster cluster = TrinoCluster.shared();
        try (Lakehouse lake = TrinoCluster.lakehouse().open(folder.toString());
                Session embedded = lake.session();
                Session trino = lake.session()) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                if (THOROUGH) {
                    TpchData.loadCached(embedded, table);
                } else {
                    TpchData.load(embedded, table, 0.01);
                }
            }
            trino.execute(cluster.createWarehouse("big", cluster.restCatalog()));
            for (int number = 1; number <= 22; number++) {
                String sql = TpchData.query(number);
                assertThat(rows(trino, sql)).as("query " + number).isNotEmpty().isEqualTo(rows(embedded, sql));
                String id = rows(trino, "SELECT LAST_QUERY_ID()").get(0);
                assertThat(cluster.sql(
                                "SELECT query_id FROM system.runtime.queries WHERE source = 'firn' AND strpos(query, '"
                                        + id + "') > 0 AND strpos(query, 'SELECT') > 0"))
                        .as("query " + number)
                        .isNotEmpty();
            }
        }
    }

    @Test
    void aFullRefreshOfTheLargeJoinMovesUnderAHundredthOfItsBytesThroughFirn() throws IOException, SQLException {
        TrinoCluster cluster = TrinoCluster.shared();
        String bucket = "s3://" + Minio.newBucket();
        try (Meter firnStorage = new Meter();
                Meter firnTrino = cluster.meter();
                Meter trinoStorage = new Meter();
                Lakehouse direct =
                        TrinoCluster.lakehouse().set("default_volume", bucket).open(folder.toString());
                Lakehouse metered = Lakehouse.builder()
                        .set("default_volume", bucket)
                        .set("s3_endpoint", firnStorage.endpoint())
                        .set("cache_dir", folder.resolve("empty").toString())
                        .open(folder.toString());
                Session embedded = direct.session();
                Session firn = metered.session()) {
            fill(embedded);
            firn.execute(cluster.createWarehouse(
                            "big",
                            cluster.addCatalog(IcebergRest.newCatalog(bucket).toString(), trinoStorage.endpoint()))
                    .replace(cluster.url(), TrinoCluster.url(firnTrino)));
            firn.execute(
                    "CREATE DYNAMIC TABLE lines TARGET_LAG = DOWNSTREAM REFRESH_MODE = FULL INITIALIZE = ON_SCHEDULE AS "
                            + TpchLake.LINES);
            // Finding the difference from the stored rows takes minutes on two cores.
            for (String change : THOROUGH
                    ? List.of("", "UPDATE lineitem SET l_extendedprice = 1 WHERE l_orderkey % 10 = 0")
                    : List.of("")) {
                if (!change.isEmpty()) {
                    embedded.execute(change);
                }
                Stream.of(firnStorage, firnTrino, trinoStorage).forEach(Meter::reset);
                RefreshResult refresh = firn.dynamicTable("lines").refresh();
                long throughFirn =
                        firnStorage.traffic().bytes() + firnTrino.traffic().bytes();

                System.out.println("Firn: " + firnStorage.traffic() + " and " + firnTrino.traffic() + "; Trino: "
                        + trinoStorage.traffic());
                assertThat(refresh.action()).isEqualTo(RefreshAction.FULL);
                assertThat(throughFirn)
                        .isPositive()
                        .isLessThan(trinoStorage.traffic().bytes() / 100);
                assertThat(rows(embedded, "SELECT COUNT(*), HASH_AGG(*) FROM lines"))
                        .isEqualTo(rows(embedded, "SELECT COUNT(*), HASH_AGG(*) FROM (" + TpchLake.LINES + ")"));
            }
        }
    }

    /** The generator is too slow for every run, which takes random columns of the same sizes instead. */
    private static void fill(Session session) throws IOException, SQLException {
        if (THOROUGH) {
            for (TpchTable<?> table : List.of(TpchTable.CUSTOMER, TpchTable.ORDERS, TpchTable.LINE_ITEM)) {
                TpchData.loadCached(session, table);
            }
            return;
        }
        session.executeScript("""
                CREATE TABLE customer AS SELECT SEQ8() AS c_custkey, 'Customer#' || SEQ8() AS c_name FROM TABLE(GENERATOR(ROWCOUNT => 150000));
                CREATE TABLE orders AS SELECT SEQ8() AS o_orderkey, UNIFORM(0, 99999, RANDOM()) AS o_custkey,
                  DATE '1992-01-01' + UNIFORM(0, 2400, RANDOM()) AS o_orderdate FROM TABLE(GENERATOR(ROWCOUNT => 1500000));
                CREATE TABLE lineitem AS SELECT FLOOR(SEQ8() / 4)::BIGINT AS l_orderkey,
                  (UNIFORM(90000, 10500000, RANDOM()) * 0.01)::NUMBER(12, 2) AS l_extendedprice, SEQ8() % 4 AS l_linenumber
                  FROM TABLE(GENERATOR(ROWCOUNT => 6000000))""");
    }
}
