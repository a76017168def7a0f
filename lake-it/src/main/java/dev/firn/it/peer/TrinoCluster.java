package dev.firn.it.peer;

import dev.firn.Lakehouse;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Trino coordinator and two workers on loopback, to be a warehouse. They start at their first use, and end with this JVM.
 * If {@code FIRN_IT_CLUSTER} holds the JDBC URL of such a cluster, that one is used.
 */
public final class TrinoCluster {
    private static @Nullable TrinoCluster shared;

    private final String url;
    private @Nullable String restCatalog;

    private TrinoCluster(String url) {
        this.url = url;
    }

    public static synchronized TrinoCluster shared() throws IOException {
        if (shared == null) {
            String running = System.getenv("FIRN_IT_CLUSTER");
            shared = new TrinoCluster(running != null ? running : start());
        }
        return shared;
    }

    private static String start() throws IOException {
        String address = Trino.start("Cluster", "2")
                .ask("SELECT http_uri FROM system.runtime.nodes WHERE coordinator")
                .get(0);
        return "jdbc:trino://127.0.0.1:" + URI.create(address).getPort();
    }

    /** Returns the settings of a lakehouse whose tables are in a new bucket, where the cluster reaches them. */
    public static Lakehouse.Builder lakehouse() {
        return Lakehouse.builder()
                .set("default_volume", "s3://" + Minio.newBucket())
                .set("s3_endpoint", Minio.endpoint().toString());
    }

    public String url() {
        return url;
    }

    /** Returns a proxy in front of the coordinator. */
    public Meter meter() throws IOException {
        return new Meter(URI.create(url.replace("jdbc:trino", "http")));
    }

    /** Returns the JDBC URL that leads through such a proxy. */
    public static String url(Meter meter) {
        return meter.endpoint().replace("http", "jdbc:trino");
    }

    /** Adds a catalog for the REST server at an address, which reaches MinIO and the local disk, and returns its name. */
    public String addCatalog(String address) {
        return addCatalog(address, Minio.endpoint().toString());
    }

    /** As the other, with another way to MinIO. */
    public String addCatalog(String address, String s3Endpoint) {
        String name = Shell.newCatalogName();
        sql(Trino.createCatalog(
                name,
                Map.of(
                        "iceberg.catalog.type",
                        "rest",
                        "iceberg.rest-catalog.uri",
                        address,
                        "iceberg.register-table-procedure.enabled",
                        "true",
                        "s3.endpoint",
                        s3Endpoint,
                        "fs.local.enabled",
                        "true",
                        "local.location",
                        "/")));
        return name;
    }

    /** Returns the name of a catalog that is Iceberg's own REST server. Any number of lakehouses can share it. */
    public synchronized String restCatalog() throws IOException {
        if (restCatalog == null) {
            restCatalog = addCatalog(
                    IcebergRest.newCatalog("s3://" + Minio.newBucket()).toString());
        }
        return restCatalog;
    }

    /** Returns the statement that makes this cluster a warehouse, and the session's. Further options may follow it. */
    public String createWarehouse(String name, String catalog) {
        return "CREATE WAREHOUSE " + name + " TYPE = TRINO URL = '" + url + "' CATALOG = '" + catalog
                + "' USER = 'test'";
    }

    /** Runs a statement on Trino itself, and returns the first column of its rows. */
    public List<String> sql(String sql) {
        try (Connection trino = DriverManager.getConnection(url, "test", null);
                Statement statement = trino.createStatement()) {
            List<String> cells = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    cells.add(rows.getString(1));
                }
            }
            return cells;
        } catch (SQLException e) {
            throw new IllegalStateException("Trino failed on " + sql, e);
        }
    }
}
