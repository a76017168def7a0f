package dev.firn.interop;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.catalog.CatalogSource;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Externally managed tables over time: their jobs, their upkeep, and catalogs of the user's own. */
class ExternallyManagedTablesTest {
    private final SteppedClock clock = new SteppedClock();
    private Path dir;
    private Lakehouse lake;
    private Session session;

    /** Listed in META-INF/services. */
    public static final class OwnSource implements CatalogSource {
        @Override
        public String name() {
            return "OWN";
        }

        @Override
        public Catalog open(String integration, Map<String, String> properties) {
            return CatalogUtil.loadCatalog(CatalogUtil.ICEBERG_CATALOG_JDBC, "shared", properties, null);
        }
    }

    @BeforeEach
    void linkAFolder(@TempDir Path temporary) {
        dir = temporary;
        lake = Lakes.instrumented(dir.resolve("lake"), instruments -> Instruments.of(clock));
        session = lake.session();
        session.executeScript("""
                CREATE EXTERNAL VOLUME vol STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file://%s/vol/'));
                ALTER ACCOUNT SET EXTERNAL_VOLUME = 'vol';
                CREATE CATALOG INTEGRATION files CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE;
                CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'vol' BASE_LOCATION = 'wh';
                CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'folder');
                CREATE SCHEMA s;
                CREATE TABLE t AS SELECT 1 n;
                USE SCHEMA main.public""".formatted(dir));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void after(Duration time) {
        clock.advance(time);
        assertThat(lake.runDue())
                .flatMap(job -> job.failure().stream().toList())
                .isEmpty();
    }

    private void weeksOfUpkeep() {
        IntStream.range(0, 4).forEach(i -> after(Duration.ofDays(10)));
    }

    private void mirror(String name, String metadataLocation) {
        session.execute("CREATE ICEBERG TABLE %s CATALOG = 'files' METADATA_FILE_PATH = '%s'"
                .formatted(name, metadataLocation.replaceFirst(".*/vol/", "")));
    }

    @Test
    void autoRefreshFollowsNumberedVersionsAtItsInterval() {
        mirror("fixed", "wh/s/t/metadata/v1.metadata.json");
        mirror("moving", "wh/s/t/metadata/v1.metadata.json");
        session.execute("ALTER ICEBERG TABLE moving SET AUTO_REFRESH = TRUE");
        after(Duration.ZERO);
        session.execute("INSERT INTO linked.s.t VALUES (2)");
        String counts = "SELECT (SELECT COUNT(*) FROM fixed), (SELECT COUNT(*) FROM moving)";

        after(Duration.ofSeconds(29));
        assertThat(rows(session, counts)).containsExactly("1|1");
        after(Duration.ofSeconds(1));
        assertThat(rows(session, counts)).containsExactly("1|2");
        session.execute("ALTER ICEBERG TABLE fixed REFRESH");
        assertThat(rows(session, counts)).containsExactly("2|2");
    }

    @Test
    void deletedKeysAndBatchesFollowAnExternallyManagedTable() {
        session.execute("CREATE TABLE linked.s.c (id INT, lsn INT, gone BOOLEAN)");
        ManagedTable table = session.table("linked.s.c");
        Upsert latest = Upsert.byKey("id").orderedBy("lsn").deletedWhen("gone");
        GenericRecord blank = GenericRecord.create(table.schema());
        List<Record> older = List.of(blank.copy("id", 1L, "lsn", 4L, "gone", false));
        table.upsert(List.of(blank.copy("id", 2L, "lsn", 1L, "gone", false)), latest);
        session.execute("ALTER TABLE linked.s.c CREATE TAG 'before'");
        table.batch("delete").upsert(List.of(blank.copy("id", 1L, "lsn", 5L, "gone", true)), latest);
        weeksOfUpkeep();
        assertThat(table.upsert(older, latest)).isZero();

        session.execute("ALTER TABLE linked.s.c ROLLBACK AT(VERSION_TAG => 'before')");
        assertThat(table.upsert(older, latest)).isOne();
        assertThat(table.hasBatch("delete")).isFalse();
        assertThat(rows(session, "SHOW TABLES IN SCHEMA linked.s")).hasSize(2);
        session.execute("DROP TABLE linked.s.c");
        weeksOfUpkeep();
    }

    @Test
    void theDdlOfAnOutsideTableRegistersItAgain() {
        mirror("by_file", "wh/s/t/metadata/v1.metadata.json");
        session.execute(
                "CREATE ICEBERG TABLE by_name CATALOG = 'folder' CATALOG_NAMESPACE = 's' CATALOG_TABLE_NAME = 't'");
        for (String table : List.of("by_file", "by_name")) {
            session.executeScript(
                    rows(session, "SELECT GET_DDL('TABLE', '" + table + "')").get(0));
        }
        assertThat(rows(session, "SELECT * FROM by_file, by_name")).containsExactly("1|1");
    }

    @Test
    void upkeepTouchesAnOutsideTableOnlyWhenAskedAndDeletesNoneOfItsFiles() throws IOException {
        IntStream.range(0, 10).forEach(n -> session.execute("INSERT INTO linked.s.t VALUES (?)", n));
        List<Path> files = Lakes.filesUnder(dir.resolve("vol/wh"));
        weeksOfUpkeep();
        assertThat(Lakes.filesUnder(dir.resolve("vol/wh"))).containsExactlyInAnyOrderElementsOf(files);

        session.execute("ALTER TABLE linked.s.t MAINTAIN");
        weeksOfUpkeep();

        assertThat(session.table("linked.s.t").iceberg().snapshots()).hasSize(1);
        assertThat(rows(session, "SELECT COUNT(*), SUM(n) FROM linked.s.t")).containsExactly("11|46");
        assertThat(Lakes.filesUnder(dir.resolve("vol/wh"))).containsAll(files);
    }

    @Test
    void aDynamicTableInAnExternalCatalogCompactsItselfOnlyIfItWasToldTo() {
        session.executeScript("""
                CREATE DYNAMIC TABLE linked.s.left_alone TARGET_LAG = DOWNSTREAM AS SELECT n FROM t;
                CREATE DYNAMIC TABLE linked.s.tidy TARGET_LAG = DOWNSTREAM ENABLE_DATA_COMPACTION = TRUE AS SELECT n FROM left_alone""");
        for (int n = 0; n < 7; n++) {
            session.executeScript("INSERT INTO linked.s.t VALUES (1); ALTER DYNAMIC TABLE linked.s.tidy REFRESH");
        }
        assertThat(session.dynamicTable("linked.s.left_alone")
                        .iceberg()
                        .currentSnapshot()
                        .operation())
                .isEqualTo("append");
        assertThat(session.dynamicTable("linked.s.tidy").iceberg().snapshots())
                .anyMatch(snapshot -> snapshot.operation().equals("replace"));
        assertThat(rows(session, "SELECT COUNT(*) FROM linked.s.tidy")).containsExactly("8");
    }

    @Test
    void filesOfAManagedTableStayWhileAnotherTableOrAStaleCopyReadsThem() throws IOException {
        session.execute("CREATE TABLE m CATALOG_SYNC = 'folder' AS SELECT 1 n");
        mirror("pinned", session.table("m").metadataLocation());
        mirror("converted", session.table("m").metadataLocation());
        session.executeScript("""
                INSERT OVERWRITE INTO m VALUES (2);
                ALTER CATALOG INTEGRATION folder SET ENABLED = FALSE;
                INSERT OVERWRITE INTO m VALUES (3)""");
        weeksOfUpkeep();
        session.executeScript("""
                ALTER ICEBERG TABLE converted CONVERT TO MANAGED BASE_LOCATION = 'c';
                CREATE ICEBERG TABLE stale CATALOG = 'files' METADATA_FILE_PATH = 'wh/public/m/metadata/v2.metadata.json'""");
        assertThat(rows(session, "SELECT * FROM pinned, stale")).containsExactly("1|2");

        session.executeScript("DROP TABLE pinned; ALTER CATALOG INTEGRATION folder SET ENABLED = TRUE");
        weeksOfUpkeep();

        assertThat(rows(session, "SELECT * FROM converted, linked.public.m")).containsExactly("1|3");
        assertThat(rows(session, "SELECT * FROM stale")).containsExactly("2");
        session.execute("DROP TABLE stale");
        weeksOfUpkeep();
        assertThat(Lakes.filesUnder(dir.resolve("vol/main")))
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(2);
    }

    @Test
    void aFolderCatalogFindsItsVersionWhateverTheHintSays() throws IOException {
        Path metadata = dir.resolve("vol/wh/s/t/metadata");
        int count = 1;
        for (String hint : List.of("1", "99", "", "x")) {
            Files.writeString(metadata.resolve("version-hint.text"), hint);
            session.execute("INSERT INTO linked.s.t VALUES (1)");
            Files.delete(metadata.resolve("v" + count + ".metadata.json"));
            assertThat(rows(session, "SELECT COUNT(*) FROM linked.s.t")).containsExactly(String.valueOf(++count));
        }
    }

    @Test
    void aTableOfFormatOneIsWrittenWithoutDeleteFiles() throws IOException {
        TableMetadata first = TableMetadata.newTableMetadata(
                new Schema(Types.NestedField.optional(1, "Id", Types.LongType.get())),
                PartitionSpec.unpartitioned(),
                "file:" + dir.resolve("vol/wh/s/old"),
                Map.of("format-version", "1"));
        Lakes.write(dir.resolve("vol/wh/s/old/metadata/v1.metadata.json"), TableMetadataParser.toJson(first));
        session.executeScript("""
                INSERT INTO linked.s.old VALUES (1), (2), (3);
                DELETE FROM linked.s.old WHERE id = 1;
                UPDATE linked.s.old SET id = 20 WHERE id = 2;
                INSERT INTO linked.s.old VALUES (4);
                ALTER TABLE linked.s.old COMPACT""");
        assertThat(rows(session, "SELECT id FROM linked.s.old ORDER BY id")).containsExactly("3", "4", "20");
    }

    @Test
    void aCatalogCanBeAClassOrASourceOfTheUsersOwn() {
        String properties = "PROPERTIES = ('uri' = 'jdbc:sqlite:%1$s/catalog.db', 'warehouse' = 'file://%1$s/vol/jdbc')"
                .formatted(dir);
        session.executeScript("""
                CREATE CATALOG INTEGRATION "shared" CATALOG_SOURCE = ICEBERG_CATALOG TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  CATALOG_CLASS = 'org.apache.iceberg.jdbc.JdbcCatalog' %1$s;
                CREATE CATALOG INTEGRATION own CATALOG_SOURCE = OWN TABLE_FORMAT = ICEBERG ENABLED = TRUE %1$s;
                CREATE DATABASE by_source LINKED_CATALOG = (CATALOG = 'own');
                CREATE DATABASE by_class LINKED_CATALOG = (CATALOG = '"shared"');
                CREATE SCHEMA s;
                CREATE TABLE draft AS SELECT 1 n;
                ALTER TABLE draft RENAME TO t;
                INSERT INTO by_source.s.t VALUES (2)""".formatted(properties));
        assertThat(rows(session, "SELECT SUM(n) FROM t")).containsExactly("3");
    }

    @Test
    void syncKeepsWhatAnotherEngineCommittedAndTheFilesThatItNeeds() {
        session.executeScript("""
                CREATE TABLE m CATALOG_SYNC = 'folder' AS SELECT 1 n;
                INSERT INTO linked.public.m VALUES (99);
                INSERT OVERWRITE INTO m VALUES (2);
                CREATE OR REPLACE TABLE m CATALOG_SYNC = 'folder' AS SELECT 3 n""");

        for (int round = 0; round < 4; round++) {
            clock.advance(Duration.ofDays(10));
            assertThat(lake.runDue())
                    .flatMap(job -> job.failure().stream().toList())
                    .singleElement()
                    .asString()
                    .contains("Another engine has committed to public.m");
        }
        assertThat(rows(session, "SELECT n FROM linked.public.m ORDER BY n")).containsExactly("1", "99");

        session.execute("SELECT SYSTEM$RESET_CATALOG_SYNC('folder', 'public.m')");
        after(Duration.ofMinutes(1));
        assertThat(rows(session, "SELECT n FROM linked.public.m")).containsExactly("3");
    }
}
