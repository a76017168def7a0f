package dev.firn.it;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.ExternalCatalog.Kind;
import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark, Trino and PyIceberg on the tables that Firn publishes in, or shares through, a catalog that is not its own. */
class ExternalCatalogsIT {
    @TempDir
    Path folder;

    private final String schema = "s" + UUID.randomUUID().toString().replace("-", "");

    @ParameterizedTest
    @CsvSource({"REST, 2", "GLUE, 3", "FILES, 2"})
    void everyReaderGetsFirnsRowsThroughCatalogSync(Kind kind, int version) throws IOException {
        ExternalCatalog catalog = ExternalCatalog.of(kind, folder.resolve("tables"));
        try (Lakehouse lake = catalog.open(folder.resolve("lake"));
                Session session = lake.session()) {
            session.execute("CREATE SCHEMA " + schema + " CATALOG_SYNC = 'outside'");
            new ReaderCheck(session, "ICEBERG_VERSION = " + version, catalog.readers(schema, version)).runBriefly();
        }
    }

    @ParameterizedTest
    @CsvSource({"REST, 3", "GLUE, 2", "FILES, 3"})
    void everyReaderGetsFirnsRowsThroughALinkedDatabase(Kind kind, int version) throws IOException {
        ExternalCatalog catalog = ExternalCatalog.of(kind, folder.resolve("tables"));
        try (Lakehouse lake = catalog.open(folder.resolve("lake"));
                Session session = lake.session()) {
            link(session);
            session.execute("CREATE SCHEMA linked." + schema);
            new ReaderCheck(session, "ICEBERG_VERSION = " + version, catalog.readers(schema, version)).runBriefly();
        }
    }

    @ParameterizedTest
    @CsvSource({"REST, 2", "GLUE, 3", "FILES, 3"})
    void firnAndDynamicTablesFollowWhatSparkWrites(Kind kind, int version) throws IOException {
        ExternalCatalog catalog = ExternalCatalog.of(kind, folder.resolve("tables"));
        follow(catalog, PeerWriter.spark(Spark.shared().addCatalog(catalog.spark()), schema), version);
    }

    @ParameterizedTest
    @CsvSource({"REST, 3", "GLUE, 2"})
    void firnAndDynamicTablesFollowWhatTrinoWrites(Kind kind, int version) throws IOException {
        ExternalCatalog catalog = ExternalCatalog.of(kind, folder.resolve("tables"));
        follow(
                catalog,
                PeerWriter.trino(Trino.shared().addCatalog(catalog.trino().orElseThrow()), schema),
                version);
    }

    private void follow(ExternalCatalog catalog, PeerWriter writer, int version) {
        try (Lakehouse lake = catalog.open(folder.resolve("lake"));
                Session session = lake.session()) {
            link(session);
            writer.create(version);
            session.execute("USE SCHEMA linked." + schema);
            WriterCheck.run(session, writer, "main.public.totals");
        }
    }

    private void link(Session session) {
        session.execute("CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'outside', ALLOWED_NAMESPACES = ('" + schema
                + "'))");
    }
}
