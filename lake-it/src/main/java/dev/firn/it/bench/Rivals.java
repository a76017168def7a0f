package dev.firn.it.bench;

import java.util.LinkedHashMap;
import dev.firn.it.peer.Trino;
import java.util.Objects;
import java.util.function.Function;
import java.util.HashMap;
import java.io.IOException;
import java.util.List;
import dev.firn.it.peer.Spark;
import java.util.Locale;
import dev.firn.it.peer.Minio;
import java.util.Map;
import dev.firn.it.peer.IcebergRest;
/** Spark and Trino, under Iceberg's own REST catalog, on the very files of Firn's tables. {@code -Dpeers=} leaves them out. */
final class Rivals {
    private final Map<String, Function<String, List<String>>> engines = new LinkedHashMap<>();
    private final Map<String, String> catalogs = new HashMap<>();
    private final Map<String, String> rest;
    private String namespace = "";
    private int namespaces;

    Rivals() throws IOException {
        String wanted = System.getProperty("peers", "Spark,Trino");
        rest = wanted.isEmpty() ? Map.of() : Map.of("type", "rest", "uri", IcebergRest.newCatalog("s3://" + Minio.newBucket()).toString());
        if (wanted.contains("Spark")) {
            engines.put("Spark", Spark.shared()::sql);
            catalogs.put("Spark", Spark.shared().addCatalog(rest));
        }
        if (wanted.contains("Trino")) {
            engines.put("Trino", Trino.shared()::sql);
            catalogs.put("Trino", Trino.shared().addCatalog(Map.of(
                    "iceberg.catalog.type", "rest",
                    "iceberg.rest-catalog.uri", Objects.requireNonNull(rest.get("uri")),
                    "iceberg.register-table-procedure.enabled", "true")));
        }
    }

    /** What one engine does, given the means to run its statements. */
    interface Turn {
        double seconds(Function<String, List<String>> engine) throws Exception;
    }

    /** Gives each engine its own line of commits from these tables' present state on. */
    void follow(TpchLake lake, String... tables) {
        namespace = "tpch" + ++namespaces;
        engines.forEach((name, engine) -> {
            String own = namespace + "_" + name.toLowerCase(Locale.ROOT);
            String catalog = catalogs.get(name);
            engine.apply("CREATE SCHEMA " + catalog + "." + own);
            engine.apply("USE " + catalog + "." + own);
            for (String table : tables) {
                String file = lake.session().table(table).metadataLocation();
                int cut = file.lastIndexOf("/metadata/");
                engine.apply("CALL " + catalog + ".system.register_table(" + (name.equals("Spark")
                        ? "'%s.%s', '%s')".formatted(own, table, file)
                        : "'%s', '%s', '%s', '%s')".formatted(own, table, file.substring(0, cut), file.substring(cut + "/metadata/".length()))));
            }
        });
    }

    Map<String, Double> each(Turn turn) throws Exception {
        Map<String, Double> seconds = new LinkedHashMap<>();
        for (Map.Entry<String, Function<String, List<String>>> engine : engines.entrySet()) {
            seconds.put(engine.getKey(), turn.seconds(engine.getValue()));
        }
        return seconds;
    }

    Map<String, Double> time(Runs runs, String sql) throws Exception {
        return each(engine -> runs.median(() -> engine.apply(sql)));
    }

    /** Fails unless every engine answers a query as Firn does. */
    void agree(TpchLake lake, String sql) {
        List<String> ours = lake.rows(sql);
        engines.forEach((name, engine) -> Answers.requireSame(ours, engine.apply(sql), name, sql));
    }

    boolean hasSpark() {
        return engines.containsKey("Spark");
    }

    /** Runs statements in a new Spark process, on the tables that Spark follows, and returns its peak memory in bytes. */
    long inNewSpark(String... statements) throws IOException {
        try (Spark spark = Spark.start()) {
            spark.sql("USE " + spark.addCatalog(rest) + "." + namespace + "_spark");
            List.of(statements).forEach(spark::sql);
            return ColdStarts.peakMemory(spark.pid());
        }
    }
}
