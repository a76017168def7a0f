package dev.firn.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestCatalogTest {
    private static final Namespace PUBLIC = Namespace.of("public");
    private static final TableIdentifier T = TableIdentifier.of(PUBLIC, "t");
    private static final Schema NUMBERS = new Schema(NestedField.optional(1, "n", Types.LongType.get()));

    private final AtomicReference<Runnable> beforeMetadata = new AtomicReference<>(() -> {});
    private Path dir;
    private ServedLake lake;
    private RESTCatalog client;

    @BeforeEach
    void serve(@TempDir Path folder) throws IOException {
        dir = folder;
        lake = new ServedLake(
                dir, true, Optional.empty(), Instruments.of(Clock.systemUTC()).withFiles(operation -> {
                    if (operation.kind() == FileOperation.Kind.WRITE
                            && operation.location().endsWith(".json")) {
                        beforeMetadata.getAndSet(() -> {}).run();
                    }
                }));
        client = lake.client(Map.of());
    }

    @AfterEach
    void stop() throws IOException {
        lake.close();
        assertThat(lake.faults).isEmpty();
    }

    private Table load(String name) {
        return client.loadTable(TableIdentifier.of(PUBLIC, name));
    }

    private static DataFile onlyFile(Table table) {
        return table.newScan().planFiles().iterator().next().file();
    }

    private static DataFile fileAt(String location) {
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(location)
                .withFileSizeInBytes(9)
                .withRecordCount(1)
                .build();
    }

    /** Returns a file in a table's folder with the rows of a query, as another engine would write it. */
    private DataFile written(Table table, String query) throws IOException {
        lake.sql("CREATE OR REPLACE TABLE scratch AS " + query);
        DataFile source = onlyFile(load("scratch"));
        String location = table.location() + "/data/other-" + UUID.randomUUID() + ".parquet";
        try (OutputStream out = table.io().newOutputFile(location).create()) {
            Files.copy(Path.of(URI.create(source.location())), out);
        }
        return DataFiles.builder(table.spec()).copy(source).withPath(location).build();
    }

    private String update(String table, String updates) throws IOException {
        return lake.request(
                "POST /v1/namespaces/public/tables/" + table, "{\"requirements\": [], \"updates\": [" + updates + "]}");
    }

    @Test
    void onlyTablesWithRowsOfTheirOwnAreShown() {
        lake.sql(
                "CREATE TABLE t (n INT)",
                "CREATE TEMPORARY TABLE mine (n INT)",
                "CREATE VIEW v AS SELECT * FROM t",
                "CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT * FROM t",
                "CREATE DYNAMIC TABLE later TARGET_LAG = DOWNSTREAM INITIALIZE = ON_SCHEDULE AS SELECT * FROM t",
                "CREATE STAGE s URL = 'file://" + dir.resolve("landing") + "/'",
                "CREATE EXTERNAL TABLE e LOCATION = @s FILE_FORMAT = (TYPE = CSV)");

        assertThat(client.listTables(PUBLIC)).hasToString("[public.d, public.t]");
        assertThat(List.of("mine", "v", "later", "e", "s"))
                .noneMatch(name -> client.tableExists(TableIdentifier.of(PUBLIC, name)));
        assertThatThrownBy(() -> load("e")).hasMessageContaining("does not exist");
    }

    @Test
    void namesAreInLowerCaseAndAnyCharacterReachesItsTable() {
        lake.sql(
                "CREATE DATABASE \"a b/c\"",
                "CREATE SCHEMA \"Odd+%/.é\"",
                "CREATE TABLE \"Mixed case\" (a INT)",
                "CREATE TABLE twin (b INT)",
                "CREATE TABLE \"Twin\" (c INT)");
        RESTCatalog other = lake.client(Map.of("warehouse", "a b/c"));
        Namespace odd = Namespace.of("odd+%/.é");

        assertThat(other.listNamespaces()).containsExactly(odd, PUBLIC);
        assertThat(other.listTables(odd).stream()
                        .map(table -> table.name() + ":"
                                + other.loadTable(table).schema().findColumnName(1)))
                .containsExactly("Twin:c", "mixed case:a", "twin:b");
        assertThatThrownBy(() -> lake.client(Map.of("warehouse", "nope")))
                .hasMessageContaining("Database nope does not exist");
    }

    @Test
    void aCommitIsSeenBySqlTimeTravelAndDynamicTables() throws IOException {
        Transaction create =
                client.buildTable(T, NUMBERS).withLocation("file:///not/here").createTransaction();
        create.newAppend().appendFile(written(create.table(), "SELECT 1 AS n")).commit();
        create.commitTransaction();
        lake.sql(
                "CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS n FROM t",
                "SET before = LAST_QUERY_ID()");
        Table table = load("t");
        table.newAppend().appendFile(written(table, "SELECT 2 AS n")).commit();

        assertThat(table.location()).startsWith("file://" + dir);
        assertThat(table.properties()).containsEntry("gc.enabled", "false");
        assertThat(lake.session.dynamicTable("d").refresh().action()).hasToString("INCREMENTAL");
        assertThat(lake.rows("SELECT * FROM d")).containsExactly("3");
        assertThat(lake.rows("SELECT * FROM t AT(STATEMENT => $before)")).containsExactly("1");
    }

    @Test
    void jsonTextFromAnotherEngineIsReadByItsMeaning() throws IOException {
        lake.sql("CREATE TABLE t (v VARIANT, o OBJECT)", "INSERT INTO t SELECT {'a': 1, 'b': 2}, {'a': 1, 'b': 2}");
        Table table = load("t");
        table.newAppend()
                .appendFile(written(table, "SELECT '{ \"b\": 2.0, \"a\": 1 }' AS v, v AS o"))
                .commit();

        assertThat(lake.rows("SELECT v, o, COUNT(*) FROM t GROUP BY ALL"))
                .containsExactly("{\"a\":1,\"b\":2}|{\"a\":1,\"b\":2}|2");
        table.newAppend().appendFile(written(table, "SELECT '{oops' AS v")).commit();
        assertThatThrownBy(() -> lake.rows("SELECT v FROM t"))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining("JSON");
    }

    @Test
    void textThatIsTooLongForItsColumnIsReadWhole() throws IOException {
        lake.sql(
                "CREATE TABLE t (s VARCHAR(3), n INT)",
                "INSERT INTO t VALUES ('abc', 1)",
                "CREATE TABLE short (s VARCHAR(3))");
        Table table = load("t");
        table.newAppend()
                .appendFile(written(table, "SELECT 'abcdef' AS s, 2 AS n"))
                .commit();
        lake.sql("ALTER TABLE t COMPACT");

        assertThat(lake.rows("SELECT s, LENGTH(s), s = 'abc' FROM t ORDER BY s"))
                .containsExactly("abc|3|true", "abcdef|6|false");
        assertThat(lake.rows("SELECT n FROM t WHERE s = 'abcdef'")).containsExactly("2");
    }

    @Test
    void anotherLakehouseWritesThroughALinkedDatabase() {
        lake.sql("CREATE TABLE t (n INT)");
        try (Lakehouse other = Lakehouse.open(dir.resolve("other").toString());
                Session session = other.session()) {
            session.executeScript("""
        CREATE CATALOG INTEGRATION served CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG ENABLED = TRUE
          REST_CONFIG = (CATALOG_URI = 'http://%s');
        CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'served');
        INSERT INTO linked.public.t VALUES (1);
        INSERT INTO linked.public.t VALUES (2)""".formatted(lake.host()));
        }

        assertThat(lake.rows("SELECT SUM(n) FROM t")).containsExactly("3");
    }

    @Test
    void aCommitThatFirnOvertakesIsCheckedAgainAndNeitherIsLost() throws IOException {
        Table table = client.createTable(T, NUMBERS);
        DataFile file = written(table, "SELECT 1 AS n");
        beforeMetadata.set(() -> lake.sql("INSERT INTO t VALUES (2)"));
        table.newAppend().appendFile(file).commit();

        assertThat(lake.rows("SELECT * FROM t ORDER BY n")).containsExactly("1", "2");
    }

    @Test
    void aFailureOfStorageIsNeverReportedAsARefusal() throws IOException {
        Table table = client.createTable(T, NUMBERS);
        DataFile file = written(table, "SELECT 1 AS n");
        beforeMetadata.set(() -> {
            throw new UncheckedIOException(new IOException("disk full"));
        });

        assertThatThrownBy(() -> table.newAppend().appendFile(file).commit())
                .isInstanceOf(CommitStateUnknownException.class);
        assertThat(lake.faults).hasSize(1);
        lake.faults.clear();
    }

    @Test
    void severalTablesCommitTogetherOrNotAtAll() {
        lake.sql("CREATE TABLE t (n INT)", "CREATE TABLE u (n INT)");
        TableCommit[] commits = Stream.of("t", "u").map(this::addColumn).toArray(TableCommit[]::new);
        lake.sql("ALTER TABLE u ADD COLUMN sooner INT");

        assertThatThrownBy(() -> client.commitTransaction(commits)).isInstanceOf(CommitFailedException.class);
        assertThat(load("t").schema().columns()).hasSize(1);
        client.commitTransaction(addColumn("t"), addColumn("u"));
        assertThat(lake.rows("SELECT COUNT(t.added), COUNT(u.added) FROM t, u")).containsExactly("0|0");
    }

    private TableCommit addColumn(String name) {
        Table table = load(name);
        TableMetadata base = ((HasTableOperations) table).operations().current();
        Schema wider =
                table.updateSchema().addColumn("added", Types.LongType.get()).apply();
        return TableCommit.create(TableIdentifier.of(PUBLIC, name), base, base.updateSchema(wider));
    }

    @Test
    void whatAnotherCatalogManagesIsReadOnly() {
        lake.sql(
                "CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE"
                        + " EXTERNAL_VOLUME = 'SNOWFLAKE_MANAGED' BASE_LOCATION = 'catalog'",
                "CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'folder')",
                "CREATE SCHEMA public",
                "CREATE TABLE t AS SELECT 1 AS n",
                "CREATE ICEBERG TABLE main.public.t CATALOG = 'folder' CATALOG_NAMESPACE = 'public' CATALOG_TABLE_NAME = 't'");
        RESTCatalog linked = lake.client(Map.of("warehouse", "linked"));

        for (RESTCatalog each : List.of(client, linked)) {
            assertThat(each.loadTable(T).currentSnapshot().summary()).containsEntry("total-records", "1");
            assertThatThrownBy(() ->
                            each.loadTable(T).updateProperties().set("a", "b").commit())
                    .hasMessageContaining("its own catalog");
            assertThatThrownBy(() -> each.dropTable(T)).hasMessageContaining("its own catalog");
        }
        assertThatThrownBy(() -> linked.createTable(TableIdentifier.of("public", "u"), NUMBERS))
                .hasMessageContaining("its own catalog");
        assertThat(lake.rows("SELECT * FROM linked.public.t")).containsExactly("1");
    }

    @Test
    void aDynamicTableIsReadOnly() {
        lake.sql("CREATE TABLE t (n INT)", "CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT * FROM t");
        TableIdentifier d = TableIdentifier.of(PUBLIC, "d");

        assertThat(List.<Runnable>of(
                        () -> load("d").updateProperties().set("a", "b").commit(),
                        () -> client.dropTable(d),
                        () -> client.renameTable(d, TableIdentifier.of(PUBLIC, "e"))))
                .allSatisfy(change -> assertThatThrownBy(change::run).isInstanceOf(ForbiddenException.class));
    }

    @Test
    void whatUpkeepAndReadingRestOnCannotBeChanged() throws IOException {
        lake.sql("CREATE TABLE t AS SELECT 'a'::VARCHAR(3) AS n", "INSERT INTO t VALUES ('b')");
        String before = lake.session.table("t").metadataLocation();
        long old = load("t").currentSnapshot().parentId();
        for (String update : List.of(
                "'set-location', 'location': 'file://" + dir + "'",
                "'assign-uuid', 'uuid': '" + new UUID(1, 2) + "'",
                "'upgrade-format-version', 'format-version': 3",
                "'remove-snapshots', 'snapshot-ids': [" + old + "]",
                "'set-properties', 'updates': {'gc.enabled': 'true'}",
                "'set-properties', 'updates': {'write.data.path': 'file://" + dir + "'}",
                "'set-properties', 'updates': {'write.location-provider.impl': 'a.Class'}",
                "'set-properties', 'updates': {'commit.retry.num-retries': 'many'}",
                "'remove-properties', 'removals': ['gc.enabled']",
                "'remove-properties', 'removals': ['firn.column.1.type']",
                "'add-snapshot', 'snapshot': {'snapshot-id': 1, 'sequence-number': 9, 'timestamp-ms': "
                        + load("t").currentSnapshot().timestampMillis() + ", 'manifest-list': 'file://" + dir
                        + "/secret.key'}",
                "'add-snapshot', 'snapshot': {'snapshot-id': 1, 'sequence-number': 9, 'timestamp-ms': 99999999999999,"
                        + " 'manifest-list': '" + load("t").currentSnapshot().manifestListLocation() + "'}")) {
            assertThat(update("t", ("{'action': " + update + "}").replace('\'', '"')))
                    .as(update)
                    .startsWith("HTTP/1.1 400");
        }
        assertThatThrownBy(() ->
                        client.newReplaceTableTransaction(T, NUMBERS, false).commitTransaction())
                .hasMessageContaining("cannot change from string to long");
        assertThat(lake.session.table("t").metadataLocation()).isEqualTo(before);
    }

    @Test
    void aTableTakesOnlyFilesOfItsOwnFolderOrOfAnAllowedOne() {
        lake.sql("CREATE TABLE t (n INT)", "CREATE TABLE other AS SELECT 1 AS n");
        Table table = load("t");
        String others = onlyFile(load("other")).location();
        for (String location : List.of(
                others,
                table.location() + "/../x.parquet",
                table.location() + "x/data/x.parquet",
                "/imports2/x.parquet",
                "/imports" + others.substring(others.lastIndexOf('/')))) {
            assertThatThrownBy(
                            () -> table.newAppend().appendFile(fileAt(location)).commit())
                    .isInstanceOf(BadRequestException.class)
                    .hasMessageContaining("is not in the table's folder");
        }
        table.newAppend().appendFile(fileAt("/imports/x.parquet")).commit();

        assertThat(load("t").snapshots()).hasSize(1);
    }

    @Test
    void aCloneKeepsItsSourcesFilesWhenItsManifestsAreRewritten() {
        lake.sql("CREATE TABLE source AS SELECT 1 AS n", "CREATE TABLE t CLONE source");
        load("t").rewriteManifests().clusterBy(file -> 0).commit();

        assertThat(load("t").snapshots()).hasSize(2);
        assertThat(lake.rows("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void aNewTableCannotTakeAnothersFolder() {
        lake.sql("CREATE TABLE t (n INT)", "ALTER TABLE t RENAME TO earlier");
        for (String location :
                List.of(load("earlier").location(), load("earlier").location() + "/data", "file://" + dir)) {
            Transaction create = client.buildTable(T, NUMBERS).createTransaction();
            create.updateLocation().setLocation(location).commit();
            assertThatThrownBy(create::commitTransaction).hasMessageContaining("A new table cannot be at");
        }
        assertThat(client.tableExists(T)).isFalse();
    }

    @Test
    void aColumnThatFirnCannotReadIsRefused() {
        Schema twins = new Schema(
                NestedField.optional(1, "a", Types.LongType.get()), NestedField.optional(2, "A", Types.LongType.get()));
        Schema shapes = new Schema(NestedField.optional(1, "a", Types.GeometryType.crs84()));

        assertThatThrownBy(() -> client.createTable(T, twins)).hasMessageContaining("only in case");
        assertThatThrownBy(() -> client.buildTable(T, shapes)
                        .withProperty("format-version", "3")
                        .create())
                .hasMessageContaining("not supported");
    }

    @Test
    void aRenamedColumnLosesTheQuotedNameThatItHad() {
        lake.sql("CREATE TABLE t AS SELECT 1 AS \"Old\"");
        load("t").updateSchema().renameColumn("old", "fresh").commit();

        assertThat(lake.rows("SELECT fresh FROM t")).containsExactly("1");
    }

    @Test
    void aPurgedTableCanBeUndroppedAndASchemaWithHiddenObjectsStays() {
        lake.sql("CREATE TABLE t AS SELECT 1 AS n", "CREATE VIEW v AS SELECT 1 AS n");
        client.dropTable(T, true);

        assertThatThrownBy(() -> client.dropNamespace(PUBLIC)).hasMessageContaining("is not empty");
        lake.sql("UNDROP TABLE t");
        assertThat(lake.rows("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void aVolumesKeysAreNotServed() throws IOException {
        lake.sql(
                "CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'a' STORAGE_PROVIDER = 'S3COMPAT'"
                        + " STORAGE_BASE_URL = 's3compat://bucket/' STORAGE_ENDPOINT = 'http://127.0.0.1:19000'"
                        + " CREDENTIALS = (AWS_KEY_ID = 'hush-id' AWS_SECRET_KEY = 'hush-key')))",
                "CREATE SCHEMA remote EXTERNAL_VOLUME = v");
        String stage = "{\"name\": \"t\", \"stage-create\": true, \"schema\": "
                + org.apache.iceberg.SchemaParser.toJson(NUMBERS) + "}";

        assertThat(List.of(
                        lake.request("GET /v1/namespaces/remote", ""),
                        lake.request("POST /v1/namespaces/remote/tables", stage)))
                .allSatisfy(response ->
                        assertThat(response).contains("s3://bucket/").doesNotContain("hush"));
    }

    @Test
    void aMalformedRequestIsTheClientsFault() throws IOException {
        lake.sql("CREATE TABLE t (n INT)");
        for (String body : List.of("", "null", "[]", "{", "{\"name\": 3}")) {
            assertThat(lake.request("POST /v1/namespaces/public/tables", body))
                    .as(body)
                    .startsWith("HTTP/1.1 400");
        }
        assertThat(List.of(
                        update("t", "{\"action\": \"fly\"}"),
                        update("t", "{\"action\": \"set-current-schema\", \"schema-id\": 9}"),
                        update("t", "{\"action\": \"set-current-view-version\", \"view-version-id\": 1}"),
                        lake.request("POST /v1/namespaces", "{\"namespace\": [\"\"]}"),
                        lake.request("POST /v1/namespaces", "{\"namespace\": [\"a\", \"b\"]}"),
                        lake.request("GET /v1/namespaces/%zz", "")))
                .allSatisfy(response ->
                        assertThat(response).startsWith("HTTP/1.1 400").contains("\"error\""));
        assertThat(lake.request("GET /v1/namespaces/public/views", "")).startsWith("HTTP/1.1 404");
    }
}
