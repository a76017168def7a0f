package dev.firn.it.bench.harness;

import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Spark and Trino, under Iceberg's own REST catalog, on the very files of Firn's tables. {@code -Dpeers=} leaves them out. */
public final class Rivals {
    private final Map<String, Engine> engines = new LinkedHashMap<>();
    private final Map<String, String> catalogs = new HashMap<>();
    private final Map<String, String> rest;
    private String namespace = "";
    private int namespaces;

    public Rivals() throws IOException {
        String wanted = System.getProperty("peers", "Spark,Trino");
        rest = wanted.isEmpty()
                ? Map.of()
                : Map.of(
                        "type",
                        "rest",
                        "uri",
                        IcebergRest.newCatalog("s3://" + Minio.newBucket()).toString());
        if (wanted.contains("Spark")) {
            engines.put("Spark", Spark.shared()::sql);
            catalogs.put("Spark", Spark.shared().addCatalog(rest));
        }
        if (wanted.contains("Trino")) {
            engines.put("Trino", Trino.shared()::sql);
            catalogs.put(
                    "Trino",
                    Trino.shared()
                            .addCatalog(Map.of(
                                    "iceberg.catalog.type", "rest",
                                    "iceberg.rest-catalog.uri", Objects.requireNonNull(rest.get("uri")),
                                    "iceberg.register-table-procedure.enabled", "true")));
        }
    }

    private interface Engine {
        List<String> sql(String statement);
    }

    /** Gives each engine its own line of commits from these tables' present state on. */
    public void follow(TpchLake lake, String... tables) {
        follow(lake.session(), false, List.of(tables));
    }

    /** As the other, for the tables of any session. Of large tables, Trino gets only the keys' statistics. */
    public void follow(Session session, boolean large, List<String> tables) {
        namespace = "tpch" + ++namespaces;
        engines.forEach((name, engine) -> {
            String own = namespace + "_" + name.toLowerCase(Locale.ROOT);
            String catalog = catalogs.get(name);
            engine.sql("CREATE SCHEMA " + catalog + "." + own);
            engine.sql("USE " + catalog + "." + own);
            for (String table : tables) {
                String file = session.table(table).metadataLocation();
                int cut = file.lastIndexOf("/metadata/");
                engine.sql("CALL " + catalog + ".system.register_table("
                        + (name.equals("Spark")
                                ? "'%s.%s', '%s')".formatted(own, table, file)
                                : "'%s', '%s', '%s', '%s')"
                                        .formatted(
                                                own,
                                                table,
                                                file.substring(0, cut),
                                                file.substring(cut + "/metadata/".length()))));
                if (name.equals("Trino")) {
                    analyze(session, large, table, engine);
                }
            }
        });
    }

    /** Trino orders joins by the statistics that it would have collected had it written the table. */
    private static void analyze(Session session, boolean large, String table, Engine trino) {
        String columns = session.table(table).iceberg().schema().columns().stream()
                .map(column -> "'" + column.name() + "'")
                .filter(column -> large ? column.endsWith("key'") : !column.contains("comment"))
                .collect(Collectors.joining(", "));
        trino.sql("ANALYZE " + table + " WITH (columns = ARRAY[" + columns + "])");
    }

    public Map<String, Double> time(Runs runs, String sql) throws Exception {
        Map<String, Double> seconds = new LinkedHashMap<>();
        for (Map.Entry<String, Engine> engine : engines.entrySet()) {
            seconds.put(engine.getKey(), runs.median(() -> engine.getValue().sql(sql)));
        }
        return seconds;
    }

    /** Fails unless every engine answers a query as Firn does. */
    public void agree(Session session, String sql) {
        List<String> ours =
                session.query(sql).toList().stream().map(Row::toString).toList();
        engines.forEach((name, engine) -> Answers.requireSame(ours, engine.sql(sql), name, sql));
    }

    public boolean hasSpark() {
        return engines.containsKey("Spark");
    }

    /** Runs statements in a new Spark process, on the tables that Spark follows, and returns its peak memory in bytes. */
    public long inNewSpark(String... statements) throws IOException {
        try (Spark spark = Spark.start()) {
            spark.sql("USE " + spark.addCatalog(rest) + "." + namespace + "_spark");
            List.of(statements).forEach(spark::sql);
            return Processes.peakMemory(spark.pid());
        }
    }
}
