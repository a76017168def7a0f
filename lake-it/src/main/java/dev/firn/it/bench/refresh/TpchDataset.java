package dev.firn.it.bench.refresh;

import dev.firn.Session;
import dev.firn.it.bench.harness.TpchData;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** TPC-H's tables, and two that pipelines need: a JSON document for one order in 16, and each nation's daily exchange rate. */
final class TpchDataset implements Dataset {
    static final String LINE_UPDATE = "l_quantity = l_quantity + 1, l_extendedprice = l_extendedprice + 1000";

    private static final String SHIPMENTS = """
            CREATE TABLE shipments AS
            SELECT l_orderkey AS sh_orderkey,
                   {'mode': MAX(l_shipmode), 'items': ARRAY_AGG({'part': l_partkey, 'units': l_quantity})
                       WITHIN GROUP (ORDER BY l_linenumber)} AS sh_document
            FROM lineitem WHERE l_orderkey % 64 = 1 GROUP BY l_orderkey ORDER BY l_orderkey""";

    private static final String RATES = """
            CREATE TABLE rates AS
            SELECT ROW_NUMBER() OVER (ORDER BY o_orderdate, n_nationkey) AS x_ratekey, n_nationkey AS x_nationkey,
                   o_orderdate AS x_date, (0.5 + ABS(HASH(n_nationkey, o_orderdate) % 10000) / 10000)::NUMBER(8, 4) AS x_rate
            FROM nation, (SELECT DISTINCT o_orderdate FROM orders WHERE DAYOFWEEKISO(o_orderdate) <= 5) ORDER BY 1""";

    @Override
    public String name() {
        return "tpch";
    }

    @Override
    public List<List<Fact>> channels() {
        return List.of(List.of(
                new Fact("orders", "o_orderkey", ""),
                new Fact("lineitem", "l_orderkey", LINE_UPDATE),
                new Fact(
                        "shipments",
                        "sh_orderkey",
                        "sh_document = OBJECT_INSERT(sh_document, 'mode', 'COURIER', TRUE)")));
    }

    @Override
    public void load(Session session, double scale) throws IOException, SQLException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            if (scale == 1) {
                TpchData.loadCached(session, table);
            } else {
                TpchData.load(session, table, scale);
            }
        }
        session.execute(SHIPMENTS);
        session.execute(RATES);
    }
}
