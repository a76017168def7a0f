package dev.firn.table;

import static dev.firn.dml.ColumnTransform.bucket;
import static dev.firn.dml.ColumnTransform.day;
import static dev.firn.testing.Lakes.assertFails;
import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.CatalogSpec;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.TableSpec;
import dev.firn.dml.Tables;
import dev.firn.dml.TargetFileSize;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.spi.dryrun.DryRun;
import dev.firn.statement.DatabaseSpec;
import dev.firn.statement.SchemaSpec;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.VolumeSpec;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.apache.iceberg.RowLevelOperationMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables through their typed API, and the dry run of their statements. */
class TablesTest {
    record Order(long id, String sku, int units, BigDecimal price, Instant placedAt) {}

    record NextOrder(long id, Boolean gift, String sku, long units, BigDecimal price, Instant placedAt) {}

    private static final Order ORDER =
            new Order(1, "A", 2, new BigDecimal("1.50"), Instant.parse("2026-03-01T10:00:00Z"));
    private static final TableSpec ORDERS = TableSpec.named("orders").columnsOf(Order.class);

    @TempDir
    Path dir;

    private OpenLakehouse lake;
    private Session session;
    private Tables tables;

    @BeforeEach
    void open() {
        lake = (OpenLakehouse) Lakehouse.open(dir.resolve("lake").toString());
        session = lake.session();
        tables = session.tables();
        session.volumes().create(VolumeSpec.named("lake").at(StorageSpec.at(dir.resolve("volume"))));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void assertCommitsNothing(Runnable work) {
        long before = commits();
        work.run();
        assertThat(commits()).isEqualTo(before);
    }

    private long commits() {
        return lake.commits().values().stream().mapToLong(LongAdder::sum).sum();
    }

    @Test
    void aSpecWithEveryOptionIsReadBackAndAppliedAgainWithoutACommit() {
        TableSpec spec = ORDERS.column(ColumnSpec.of("\"it's; \"\"odd\"\"\"", SqlType.varchar(9))
                        .defaultValue("'x' -- a comment")
                        .comment("a \\ b"))
                .column("price", SqlType.decimal(10, 2))
                .primaryKey("id")
                .volume("lake")
                .baseLocation("sales/orders")
                .partitionBy(day("placed_at"), bucket(4, "id"))
                .clusterBy("sku")
                .icebergVersion(3)
                .hierarchicalPaths(true)
                .targetFileSize(TargetFileSize.MB_32)
                .writeMode(RowLevelOperationMode.COPY_ON_WRITE)
                .compaction(true)
                .schemaEvolution(true)
                .property("team", "o'brien")
                .dataRetentionDays(3)
                .comment("ours");
        ManagedTable orders = tables.createOrAlter(spec);
        orders.as(Order.class).append(List.of(ORDER));
        TableSpec read = orders.spec();
        String ddl = tables.ddl("orders");

        assertCommitsNothing(() -> {
            tables.createOrAlter(spec);
            tables.createOrAlter(read);
            session.execute(ddl.replace("or replace", "or alter"));
        });
        assertThat(orders.as(Order.class).scan().toList()).containsExactly(ORDER);
        assertThat(read.partitionBy()).containsExactly(day("placed_at"), bucket(4, "id"));
        assertThat(read.iceberg()).contains(true);
        assertThat(orders.metadataLocation()).contains("/volume/sales/orders.");
        session.execute(ddl);
        assertThat(orders.spec()).isEqualTo(read);
    }

    @Test
    void twoVersionsOfAJobShareATableAndNeitherLosesAColumn() {
        tables.createOrAlter(ORDERS).as(Order.class).append(List.of(ORDER));
        TableSpec next = TableSpec.named("orders").columnsOf(NextOrder.class);
        tables.createOrAlter(next)
                .as(NextOrder.class)
                .append(List.of(new NextOrder(2, true, "B", 1L << 40, null, null)));

        assertCommitsNothing(() -> List.of(ORDERS, next).forEach(tables::createOrAlter));
        assertThat(rows(session, "SELECT id, units, gift FROM orders ORDER BY id"))
                .containsExactly("1|2|NULL", "2|1099511627776|true");

        tables.createOrAlter(ORDERS.dropUnlistedColumns(true));
        assertThat(tables.get("orders").schema().findField("gift")).isNull();
    }

    @Test
    void aColumnOfEveryTypeMatchesItsOwnSpecAndDdl() {
        record Address(String zipCode, float weight, List<Integer> floors) {}
        record Nested(Address home, Map<Integer, Address> others, Object anything, byte[] bytes, UUID id) {}
        for (int version = 2; version <= 3; version++) {
            for (String word : List.of("", "ICEBERG")) {
                session.execute("""
                        CREATE OR REPLACE %s TABLE t (a INT DEFAULT -1, b FLOAT DEFAULT 1e3, c NUMBER(7,2), d CHAR, e BINARY(3),
                          f TIME(3), g TIMESTAMP_TZ(9), h TIMESTAMP_LTZ(0), i VARIANT, j OBJECT, k ARRAY, l BOOLEAN DEFAULT TRUE,
                          m OBJECT(a INT, "b c" ARRAY(VARCHAR(2))), "n" MAP(INT, FLOAT), "N" DATE) ICEBERG_VERSION = %d""".formatted(word, version));
                TableSpec nested = TableSpec.named("t").columnsOf(Nested.class);
                ManagedTable table = tables.createOrAlter(nested);

                assertCommitsNothing(() -> {
                    List.of(nested, table.spec()).forEach(tables::createOrAlter);
                    session.execute(tables.ddl("t").replace("or replace", "or alter"));
                });
            }
        }
    }

    @Test
    void aColumnThatSchemaEvolutionAddedOutlivesARestart() {
        TableSpec spec = TableSpec.named("events").column("id", SqlType.BIGINT).schemaEvolution(true);
        tables.createOrAlter(spec).asMaps().append(List.of(Map.of("id", 1, "colour", "red")));

        assertCommitsNothing(() -> tables.createOrAlter(spec));
        assertThat(rows(session, "SELECT * FROM events")).containsExactly("1|red");
    }

    @Test
    void aSpecFitsATableOfEitherSpellingAndTakesThePrivilegeOfThatSpelling() {
        session.executeScript("""
                CREATE ROLE maker; CREATE USER ann DEFAULT_ROLE = maker; GRANT ROLE maker TO USER ann;
                GRANT USAGE ON DATABASE main TO ROLE maker; GRANT USAGE, CREATE TABLE ON SCHEMA public TO ROLE maker;
                CREATE TABLE theirs (id INT); GRANT SELECT ON TABLE theirs TO ROLE maker""");
        try (Session ann = lake.session("ann")) {
            ann.execute(
                    "CREATE TABLE orders (id NUMBER, sku VARCHAR(3) NOT NULL, units INT, price NUMBER(6,2), placed_at TIMESTAMP)");
            assertCommitsNothing(() -> ann.tables().createOrAlter(ORDERS));

            TableSpec plain = ann.tables()
                    .createOrAlter(ORDERS.column("weight", SqlType.FLOAT32))
                    .spec();
            assertThat(plain.iceberg()).contains(false);
            assertThat(plain.columns()).endsWith(ColumnSpec.of("weight", SqlType.DOUBLE));
            assertFails(
                    () -> ann.tables().create(ORDERS.name("fresh")), ErrorCode.NOT_AUTHORIZED, "CREATE ICEBERG TABLE");
            assertFails(() -> ann.tables().createOrAlter(ORDERS.name("theirs")), ErrorCode.NOT_AUTHORIZED, "OWNERSHIP");
            assertFails(
                    () -> ann.tables().create(plain.name("fresh").volume("lake")), ErrorCode.OBJECT_NOT_FOUND, "LAKE");
        }
    }

    @Test
    void columnsComeFromAQueryAnotherTableOrATemplate() {
        TableSpec selected = TableSpec.named("a")
                .query("SELECT 1 AS id, 'x' AS tag;")
                .primaryKey("id")
                .clusterBy("tag");
        assertCommitsNothing(() -> tables.validate(selected));
        tables.create(selected);
        TableSpec like = tables.create(TableSpec.named("b").like("a")).spec();
        TableSpec templated = tables.create(TableSpec.named("c")
                        .template("SELECT [{'COLUMN_NAME': 'd', 'TYPE': 'DATE', 'NULLABLE': FALSE}] -- one column"))
                .spec();

        assertThat(rows(session, "SELECT * FROM a")).containsExactly("1|x");
        assertThat(like.name("main.public.a")).isEqualTo(tables.get("a").spec());
        assertThat(templated.columns())
                .containsExactly(ColumnSpec.of("\"d\"", SqlType.DATE).notNull());
        assertThat(tables.list("main.public"))
                .extracting(table -> table.name().last())
                .containsExactly("A", "B", "C");
        assertFails(() -> tables.createOrAlter(selected), ErrorCode.UNSUPPORTED, "with a query");
    }

    @Test
    void aTableOfAnExternalCatalogIsRegisteredByItsNameOrItsMetadataFile() {
        session.catalogs().create(CatalogSpec.folder("files", "lake").baseLocation("wh"));
        session.databases().create(DatabaseSpec.named("linked").linkedTo("files"));
        session.schemas().create(SchemaSpec.named("linked.s"));
        tables.createOrAlter(ORDERS.name("linked.s.orders")).as(Order.class).append(List.of(ORDER));
        TableSpec named = TableSpec.named("main.public.named")
                .catalog("files")
                .catalogNamespace("s")
                .catalogTable("orders");
        TableSpec filed = TableSpec.named("main.public.filed")
                .catalog("files")
                .volume("lake")
                .metadataFile("wh/s/orders/metadata/v2.metadata.json");

        for (TableSpec spec : List.of(named, filed, ORDERS.name("linked.s.orders"))) {
            ManagedTable table = tables.createOrAlter(spec);
            assertThat(table.as(Order.class).scan().toList())
                    .extracting(Order::sku)
                    .containsExactly("A");
            assertCommitsNothing(() -> List.of(spec, table.spec()).forEach(tables::createOrAlter));
        }
        assertFails(() -> tables.validate(named.partitionBy("id")), ErrorCode.INVALID_OPTION, "PARTITION BY");
    }

    @Test
    void aSpecIsCheckedAsItsStatementIs() {
        assertFails(() -> tables.create(TableSpec.named("t")), ErrorCode.INVALID_STATEMENT, "at least one column");
        assertFails(() -> tables.create(ORDERS.primaryKey("idd")), ErrorCode.COLUMN_NOT_FOUND, "Did you mean ID");
        assertFails(() -> tables.create(ORDERS.partitionBy(day("sku"))), ErrorCode.INVALID_STATEMENT, "DAY of SKU");
        assertFails(() -> tables.create(ORDERS.clusterBy(bucket(2, "id"))), ErrorCode.UNSUPPORTED, "BUCKET");
        assertFails(() -> tables.create(ORDERS.icebergVersion(1)), ErrorCode.INVALID_OPTION, "ICEBERG_VERSION");
        assertFails(() -> tables.create(ORDERS.baseLocation("../out")), ErrorCode.INVALID_OPTION, "../out");
        assertFails(
                () -> tables.create(ORDERS.property("gc.enabled", "true")), ErrorCode.INVALID_OPTION, "manages itself");
        assertFails(() -> tables.create(ORDERS.autoRefresh(true)), ErrorCode.INVALID_OPTION, "AUTO_REFRESH");
        assertFails(
                () -> tables.create(
                        ORDERS.column(ColumnSpec.of("n", SqlType.BIGINT).defaultValue("1, m INT"))),
                ErrorCode.SYNTAX_ERROR,
                ",");
        assertThat(tables.list()).isEmpty();

        tables.create(ORDERS);
        assertFails(
                () -> tables.createOrAlter(ORDERS.property("gc.enabled", "true")),
                ErrorCode.INVALID_OPTION,
                "manages itself");
        assertFails(() -> tables.validate(ORDERS.column("sku", SqlType.DATE)), ErrorCode.TYPE_MISMATCH, "another type");
        assertFails(() -> tables.validate(ORDERS.volume("lake")), ErrorCode.INVALID_OPTION, "EXTERNAL_VOLUME");
    }

    @Test
    void aDryRunChecksEveryStatementOfATableAndWritesNothing() throws IOException {
        Files.createDirectories(dir.resolve("empty"));
        session.executeScript("""
                CREATE TABLE t (id INT, n INT) PARTITION BY (n); ALTER TABLE t CREATE TAG 'start';
                INSERT INTO t VALUES (1, 1), (2, NULL);
                CREATE CATALOG INTEGRATION files CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'lake' BASE_LOCATION = 'wh';
                CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'files'); CREATE SCHEMA s; CREATE TABLE e AS SELECT 1 n;
                USE SCHEMA main.public""");
        // The dry run's lakehouse fails at any write or commit.
        try (DryRun dryRun = new DryRun(dir.resolve("lake").toString())) {
            dryRun.check("""
                    CREATE TABLE made ICEBERG_VERSION = 3 AS SELECT * FROM t;
                    ALTER TABLE made CREATE TAG 'v1'; ALTER TABLE made DROP TAG 'v1';
                    INSERT OVERWRITE INTO t SELECT * FROM made;
                    INSERT ALL INTO t INTO made SELECT * FROM t;
                    UPDATE t SET n = m.n FROM made m WHERE t.id = m.id;
                    MERGE INTO t USING t s ON t.id = s.id WHEN MATCHED THEN DELETE;
                    DELETE FROM t; TRUNCATE TABLE t;
                    CREATE TABLE copy CLONE t;
                    ALTER TABLE t ROLLBACK TO AT(VERSION_TAG => 'start');
                    ALTER TABLE copy ADD COLUMN d INT NOT NULL DEFAULT 3;
                    CREATE OR ALTER TABLE t (id NUMBER(3,0) PRIMARY KEY, added DATE DEFAULT '2026-01-01');
                    SELECT added, d FROM t, copy;
                    ALTER TABLE t COMPACT; SELECT SYSTEM$CLAIM_FILES();
                    CREATE OR ALTER TABLE linked.s.e (n INT, m INT DEFAULT 1); INSERT INTO linked.s.e (m) VALUES (2);
                    CREATE STAGE empty URL = '%s';
                    CREATE FILE FORMAT parquet TYPE = PARQUET;
                    CREATE TABLE later USING TEMPLATE (SELECT ARRAY_AGG(OBJECT_CONSTRUCT(*))
                      FROM TABLE(INFER_SCHEMA(LOCATION => '@empty', FILE_FORMAT => 'parquet')))""".formatted(dir.resolve("empty").toUri()));
            assertFails(() -> dryRun.check("UPDATE t SET n = 1"), ErrorCode.COLUMN_NOT_FOUND, "N");
            assertFails(
                    () -> dryRun.check("INSERT INTO made VALUES (1)"), ErrorCode.INVALID_STATEMENT, "needs 2 values");
        }
        try (DryRun dryRun = new DryRun(dir.resolve("lake").toString())) {
            dryRun.check("""
                    CREATE ICEBERG TABLE named CATALOG = 'files' CATALOG_NAMESPACE = 's' CATALOG_TABLE_NAME = 'e';
                    ALTER ICEBERG TABLE named CONVERT TO MANAGED BASE_LOCATION = 'taken'; DELETE FROM named WHERE n = 1;
                    CREATE TABLE linked.s.a (n INT); CREATE TABLE linked.s.b AS SELECT n FROM linked.s.a;
                    ALTER TABLE linked.s.e ADD COLUMN m INT; SELECT m FROM linked.s.e, linked.s.b""");
        }
        assertThat(rows(session, "SELECT COUNT(n) FROM t")).containsExactly("1");
    }
}
