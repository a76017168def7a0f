package dev.firn.load;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.spi.location.StorageLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stage that contains tables and lakehouses has only the ordinary files among them. */
class StageProtectionTest {
    private static final String PARQUET = " FILE_FORMAT = (TYPE = PARQUET)";
    private static final String LOAD = PARQUET + " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE";

    private final SteppedClock clock = new SteppedClock();
    private Path dir;
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path temporary) {
        dir = temporary;
        try (Lakehouse other = Lakehouse.open(dir.resolve("other").toString())) {
            other.session().executeScript("CREATE TABLE o AS SELECT 5 n; COPY INTO @~/o FROM (SELECT 1)");
        }
        lake = Lakehouse.builder().clock(clock).open(dir.resolve("lake").toString());
        session = lake.session();
        session.executeScript("""
                CREATE EXTERNAL VOLUME vol STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file://%1$s/vol/'));
                CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'vol' BASE_LOCATION = 'wh';
                CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'folder');
                CREATE SCHEMA s;
                CREATE TABLE theirs AS SELECT 6 n;
                USE SCHEMA main.public;
                CREATE TABLE keep AS SELECT 7 n;
                CREATE TABLE t (n INT);
                COPY INTO @%%t/staged FROM (SELECT 1);
                CREATE STAGE everything URL = 'file://%1$s/' DIRECTORY = (ENABLE = TRUE)""".formatted(dir));
        unload("in/data/new.parquet", "");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void unload(String path, String options) {
        session.execute("COPY INTO @everything/" + path + " FROM (SELECT 1 n)" + PARQUET
                + " SINGLE = TRUE HEADER = TRUE " + options);
    }

    private Path dataFile(String folder) throws IOException {
        return Lakes.filesUnder(dir.resolve(folder)).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .findFirst()
                .orElseThrow();
    }

    /** Commits a file to the linked table where it lies, as Spark's add_files does. */
    private void addFile(Path file) throws IOException {
        Path metadata = dir.resolve("vol/wh/s/theirs/metadata");
        FileIO io = ((OpenLakehouse) lake)
                .catalog()
                .volumes()
                .open(StorageLocation.local(dir))
                .io();
        TableOperations operations = new StaticTableOperations("file://" + metadata.resolve("v1.metadata.json"), io) {
            @Override
            public void commit(TableMetadata base, TableMetadata next) {
                TableMetadataParser.write(next, io.newOutputFile(metadataFileLocation("v2.metadata.json")));
            }

            @Override
            public String metadataFileLocation(String name) {
                return "file://" + metadata.resolve(name);
            }
        };
        new BaseTable(operations, "theirs")
                .newFastAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath("file:" + file)
                        .withFormat(FileFormat.PARQUET)
                        .withFileSizeInBytes(Files.size(file))
                        .withRecordCount(1)
                        .build())
                .commit();
    }

    private void checkTables() {
        assertThat(rows(session, "SELECT * FROM keep, linked.s.theirs")).containsExactly("7|6");
        try (Lakehouse other = Lakehouse.open(dir.resolve("other").toString())) {
            assertThat(rows(other.session(), "SELECT n, (SELECT $1 FROM @~) FROM o"))
                    .containsExactly("5|1");
        }
    }

    @Test
    void itListsLoadsAndRemovesOnlyOrdinaryFiles() throws IOException {
        Files.createSymbolicLink(dir.resolve("link"), dataFile("lake/tables").getParent());
        assertThat(rows(session, "SELECT relative_path FROM DIRECTORY(@everything)"))
                .containsExactly("in/data/new.parquet");
        assertThat(rows(session, "SELECT $1:n FROM @everything (FILE_FORMAT => (TYPE = PARQUET))"))
                .hasSize(1);

        session.execute("COPY INTO t FROM @everything" + LOAD + " PURGE = TRUE");
        assertThat(rows(session, "SELECT n FROM t")).containsExactly("1");
        assertThat(rows(session, "REMOVE @everything")).isEmpty();
        checkTables();
    }

    @Test
    void aTablesFileCannotBeNamedOrOverwritten() throws IOException {
        for (String folder : List.of("lake/tables", "other/tables", "vol/wh")) {
            Path file = dataFile(folder);
            String path = dir.relativize(file).toString();
            assertThatThrownBy(() -> session.execute("COPY INTO t FROM @everything FILES = ('" + path + "')" + LOAD))
                    .hasMessageContaining("belongs to an Iceberg table");
            assertThatThrownBy(() -> unload(path, "OVERWRITE = TRUE")).hasMessageContaining("Iceberg table");
            session.execute("CREATE OR REPLACE STAGE inside URL = 'file://" + file.getParent() + "/'");
            assertThat(rows(session, "REMOVE @inside")).isEmpty();
        }
        assertThatThrownBy(() -> unload("other/metastore.db", "OVERWRITE = TRUE"))
                .hasMessageContaining("belongs to a lakehouse");
        checkTables();
    }

    @Test
    void aFileThatATableImportedIsKeptEvenAfterConversionAndCloning() throws IOException {
        Path file = dir.resolve("in/data/new.parquet");
        addFile(file);

        assertThat(rows(session, "COPY INTO t FROM @everything" + LOAD + " PURGE = TRUE"))
                .singleElement()
                .asString()
                .contains("The file is kept, as it belongs to an Iceberg table");
        assertThatThrownBy(() -> unload("in/data/new.parquet", "OVERWRITE = TRUE"))
                .hasMessageContaining("Iceberg table");
        session.executeScript("""
                CREATE CATALOG INTEGRATION files CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE;
                CREATE ICEBERG TABLE converted CATALOG = 'files' EXTERNAL_VOLUME = 'vol'
                  METADATA_FILE_PATH = 'wh/s/theirs/metadata/v2.metadata.json';
                ALTER ICEBERG TABLE converted CONVERT TO MANAGED BASE_LOCATION = 'c';
                CREATE TABLE twin CLONE converted;
                DROP TABLE converted;
                DROP DATABASE linked""");
        clock.advance(Duration.ofDays(10));
        session.execute("ALTER ACCOUNT REMOVE ORPHAN FILES");
        assertThat(rows(session, "REMOVE @everything/in"))
                .singleElement()
                .asString()
                .contains("is kept");
        assertThat(file).exists();
    }

    @Test
    void purgeKeepsAFileOfWhichLinesWereLeftOutOrThatChangedBeforeTheCommit() throws IOException {
        Path titled = dir.resolve("csv/titled.csv");
        Lakes.write(titled, "Report of the month\n\nn,m\n1,2\n3,4\n");
        assertThat(rows(
                        session,
                        "COPY INTO t FROM @everything/csv FILE_FORMAT = (AUTO_DETECT = TRUE)"
                                + " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE PURGE = TRUE"))
                .singleElement()
                .asString()
                .contains("The file is kept");
        assertThat(titled).exists();

        session.executeScript("BEGIN; COPY INTO t FROM @everything/in" + LOAD + " PURGE = TRUE");
        Lakes.write(dir.resolve("in/data/new.parquet"), "later");
        session.execute("COMMIT");
        assertThat(dir.resolve("in/data/new.parquet")).hasContent("later");
    }

    @Test
    void aTablesFileIoDeletesNothing() throws IOException {
        session.table("keep").iceberg().io().deleteFile("file://" + dataFile("lake/tables"));
        checkTables();
    }
}
