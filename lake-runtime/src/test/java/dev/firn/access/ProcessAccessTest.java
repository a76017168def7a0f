package dev.firn.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may name the machine's files and the process's keys, and where a symbolic link may lead. Nothing here connects. */
class ProcessAccessTest {
    private static final String KEYS = " CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = 'key')";
    private static final String VARIABLES = " CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = 'env:NOT_SET')";
    private static final String ENDPOINT = " ENDPOINT = 'http://127.0.0.1:1'";

    @TempDir
    Path folder;

    private Lakehouse lake;
    private Session admin;
    private Session ann;

    @BeforeEach
    void open() throws IOException {
        write("in/a.csv", "1");
        write("in/blocked/b.csv", "2");
        write("private/c.csv", "3");
        lake = Lakehouse.open(folder.resolve("lake").toString());
        admin = lake.session();
        admin.executeScript(sql("""
                CREATE ROLE maker; CREATE USER ann DEFAULT_ROLE = maker; GRANT ROLE maker TO USER ann;
                GRANT USAGE ON DATABASE main TO ROLE maker; GRANT ALL ON SCHEMA public TO ROLE maker;
                GRANT CREATE EXTERNAL VOLUME, CREATE INTEGRATION, CREATE WAREHOUSE, EXECUTE TASK ON ACCOUNT TO ROLE maker;
                CREATE STORAGE INTEGRATION inbound TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'LOCAL' ENABLED = TRUE
                  STORAGE_ALLOWED_LOCATIONS = ('DIR/in/') STORAGE_BLOCKED_LOCATIONS = ('DIR/in/blocked/');
                CREATE STORAGE INTEGRATION bucket TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE
                  STORAGE_ALLOWED_LOCATIONS = ('s3://b/');
                GRANT USAGE ON INTEGRATION inbound TO ROLE maker; GRANT USAGE ON INTEGRATION bucket TO ROLE maker;
                CREATE STAGE given URL = 'DIR/in/'; GRANT OWNERSHIP ON STAGE given TO ROLE maker"""));
        ann = lake.session("ann");
        ann.execute("CREATE TABLE t (n INT)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void theMachinesFilesTakeAPrivilegeThatCanBeGranted() {
        refusedUntilGranted(
                "USE LOCAL FILES",
                "PUT 'DIR/private/c.csv' @~",
                "GET @~ 'DIR/out/'",
                "EXECUTE IMMEDIATE $$PUT 'DIR/private/c.csv' @~$$",
                "CREATE STAGE s URL = 'DIR/private/'",
                "CREATE TEMPORARY STAGE brief URL = 'DIR/private/'",
                "CREATE STAGE twin CLONE given",
                "ALTER STAGE given SET URL = 'DIR/private/'",
                "CREATE OR ALTER STAGE given URL = 'DIR/out/'",
                "COPY INTO t FROM 'DIR/private/'",
                "COPY INTO 'DIR/out/' FROM (SELECT 1)",
                "CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'DIR/v/'))",
                "CREATE STORAGE INTEGRATION i TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'LOCAL' STORAGE_ALLOWED_LOCATIONS = ('*')",
                "CREATE WAREHOUSE w TYPE = TRINO CATALOG = 'c' URL = 'jdbc:trino://127.0.0.1:1?SSL=true&SSLKeyStorePath=/k'");
    }

    @Test
    void theProcesssKeysAndVariablesTakeAPrivilegeThatCanBeGranted() {
        ann.execute("CREATE STAGE own URL = 's3://b/'" + KEYS + ENDPOINT);
        ann.execute("CREATE STAGE lent URL = 's3://b/' STORAGE_INTEGRATION = bucket");
        ann.execute(
                "CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = 's3://b/'"
                        + KEYS + "))");

        refusedUntilGranted(
                "USE PROCESS CREDENTIALS",
                "CREATE STAGE a URL = 's3://b/'" + ENDPOINT,
                "CREATE STAGE b URL = 's3://b/'" + VARIABLES + ENDPOINT,
                "CREATE STAGE c URL = 'gcs://b/'",
                "ALTER STAGE own SET ENDPOINT = 'http://127.0.0.1:2'",
                "ALTER STAGE lent SET" + ENDPOINT,
                "ALTER EXTERNAL VOLUME v UPDATE STORAGE_LOCATION = 'l'" + VARIABLES,
                "ALTER EXTERNAL VOLUME v ADD STORAGE_LOCATION = (NAME = 'm' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = 's3://b/')",
                "CREATE STORAGE INTEGRATION i TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' STORAGE_ALLOWED_LOCATIONS = ('*')",
                "CREATE NOTIFICATION INTEGRATION q NOTIFICATION_PROVIDER = AWS_SQS AWS_SQS_URL = 'http://127.0.0.1:1/1/q'",
                "CREATE WAREHOUSE w TYPE = TRINO CATALOG = 'c' URL = 'jdbc:trino://127.0.0.1:1' PASSWORD = 'env:NOT_SET'");
    }

    @Test
    void noPrivilegeLetsPutOrGetTouchTheFilesOfATableOrALakehouse() {
        admin.executeScript(sql("""
                CREATE TABLE kept AS SELECT 1 n;
                COPY INTO @~/metastore.db FROM (SELECT 1) SINGLE = TRUE FILE_FORMAT = (COMPRESSION = NONE)"""));

        for (String statement : List.of(
                "PUT 'DIR/lake/tables/*/*/kept*/data/*' @~",
                "PUT 'DIR/in/../lake/metastore.db' @~",
                "GET @~ 'DIR/lake/'",
                "GET @~ '" + admin.table("kept").iceberg().location() + "/metadata/'")) {
            assertThatThrownBy(() -> admin.execute(sql(statement)), statement).hasMessageContaining("it belongs to a");
        }
    }

    @Test
    void loadingFromJavaDoesNotTellWhetherAFileExists() {
        for (String name : List.of("private/c.csv", "missing.csv")) {
            assertThatThrownBy(() -> ann.load("t", List.of(folder.resolve(name)), ""))
                    .hasMessageContaining("USE LOCAL FILES");
        }
    }

    @Test
    void aTaskHasOnlyItsOwnersAccess() {
        ann.execute(sql("CREATE TASK k AS COPY INTO t FROM 'DIR/private/'"));

        assertThatThrownBy(
                        () -> admin.executeScript("GRANT OPERATE ON TASK k TO ROLE accountadmin; EXECUTE TASK k AWAIT"))
                .hasMessageContaining("USE LOCAL FILES");
    }

    @Test
    void aManagedTablesMetadataFileCannotBeNamedWithUsageAlone() {
        String integration =
                "CREATE CATALOG INTEGRATION files CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE";
        assertThatThrownBy(() -> ann.execute(integration)).hasMessageContaining("USE LOCAL FILES");
        admin.executeScript(
                integration + "; GRANT USAGE ON INTEGRATION files TO ROLE maker; CREATE TABLE hidden AS SELECT 1 n");
        String path = admin.table("hidden").metadataLocation().replace(sql("DIR/lake/tables/"), "");

        refusedUntilGranted(
                "USE LOCAL FILES", "CREATE ICEBERG TABLE peek CATALOG = 'files' METADATA_FILE_PATH = '" + path + "'");
        admin.execute("REVOKE USE LOCAL FILES ON ACCOUNT FROM ROLE maker");
        refusedUntilGranted("USE LOCAL FILES", "ALTER ICEBERG TABLE peek REFRESH '" + path + "'");
    }

    @Test
    void theOpenerKeepsItsFilesAsSysadminAndAUserDoesNotGetThem() {
        admin.executeScript(sql("GRANT ROLE sysadmin TO USER ann; USE ROLE sysadmin; PUT 'DIR/in/a.csv' @~"));
        ann.execute("USE ROLE sysadmin");

        assertThatThrownBy(() -> ann.execute(sql("PUT 'DIR/in/a.csv' @~"))).hasMessageContaining("USE LOCAL FILES");
    }

    @Test
    void aStageOrAnIntegrationGrantsItsPlace() {
        ann.executeScript(sql("""
                ALTER STAGE given SET COMMENT = 'still there';
                CREATE STAGE s URL = 'DIR/in/' STORAGE_INTEGRATION = inbound;
                COPY INTO t FROM 'DIR/in/' STORAGE_INTEGRATION = inbound"""));

        assertThat(rows("SELECT $1 FROM @given")).containsExactly("1", "2");
        assertThat(rows("SELECT $1 FROM @s")).containsExactly("1");
        assertThat(rows("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void aLinkLeadsOnlyWithinItsStage() throws IOException {
        link("in/file.csv", "private/c.csv");
        link("in/out", "private");
        link("in/same.csv", "in/a.csv");
        link("private/back.csv", "in/a.csv");

        assertThat(rows("SELECT METADATA$FILENAME FROM @given")).containsExactly("a.csv", "blocked/b.csv", "same.csv");
        for (String statement : List.of(
                "SELECT $1 FROM @given/out/",
                "COPY INTO t FROM @given FILES = ('file.csv')",
                "COPY INTO t FROM @given FILES = ('out/back.csv') PURGE = TRUE",
                "COPY INTO @given/out/c.csv FROM (SELECT 9) SINGLE = TRUE OVERWRITE = TRUE",
                "COPY INTO @given/out/new/ FROM (SELECT 9)",
                "REMOVE @given/out/")) {
            assertThatThrownBy(() -> ann.execute(statement), statement).hasMessageContaining("symbolic link");
        }
        ann.execute("REMOVE @given");
        assertThat(folder.resolve("private").toFile().list()).containsExactlyInAnyOrder("c.csv", "back.csv");
        assertThat(folder.resolve("private/c.csv")).hasContent("3");
    }

    @Test
    void aLinkLeadsNeitherOutOfAnAllowedLocationNorIntoABlockedOne() throws IOException {
        link("in/out", "private");
        link("in/around", "in/blocked");
        link("in/b.csv", "in/blocked/b.csv");
        ann.executeScript(sql("""
                CREATE STAGE whole URL = 'DIR/in/' STORAGE_INTEGRATION = inbound;
                CREATE STAGE beyond URL = 'DIR/in/out/' STORAGE_INTEGRATION = inbound;
                CREATE STAGE around URL = 'DIR/in/around/' STORAGE_INTEGRATION = inbound"""));

        assertThat(rows("SELECT $1 FROM @whole")).containsExactly("1");
        for (String statement : List.of(
                "LIST @beyond", "LIST @around", "COPY INTO t FROM 'DIR/in/out/' STORAGE_INTEGRATION = inbound")) {
            assertThatThrownBy(() -> ann.execute(sql(statement)), statement).hasMessageContaining("symbolic link");
        }
    }

    @Test
    void aRegisteredFileThatBecomesALinkIsNotRead() throws IOException {
        ann.execute("CREATE EXTERNAL TABLE e LOCATION = @given FILE_FORMAT = (TYPE = CSV)");
        Path file = folder.resolve("in/a.csv");
        Files.setLastModifiedTime(folder.resolve("private/c.csv"), Files.getLastModifiedTime(file));
        Files.delete(file);
        link("in/a.csv", "private/c.csv");

        assertThatThrownBy(() -> rows("SELECT value FROM e")).hasMessageContaining("symbolic link");
    }

    @Test
    void whoeverMayNameAnyFileMayLoadThroughALinkAndAStageMayItselfBeOne() throws IOException {
        link("in/file.csv", "private/c.csv");
        link("alias", "private");
        admin.load("u", List.of(folder.resolve("in/file.csv")), "");
        admin.executeScript(
                sql(
                        "CREATE STAGE s URL = 'DIR/alias/'; GRANT READ ON STAGE s TO ROLE maker; GRANT SELECT ON TABLE u TO ROLE maker"));

        assertThat(rows("SELECT * FROM u")).containsExactly("3");
        assertThat(rows("SELECT $1 FROM @s")).containsExactly("3");
    }

    private void refusedUntilGranted(String privilege, String... statements) {
        for (String statement : statements) {
            assertThatThrownBy(() -> ann.execute(sql(statement)), "%s", statement)
                    .hasMessageContaining("lacks " + privilege);
        }
        admin.execute("GRANT " + privilege + " ON ACCOUNT TO ROLE maker");
        for (String statement : statements) {
            ann.execute(sql(statement));
        }
    }

    private List<String> rows(String query) {
        return ann.query(query).toList().stream().map(Row::toString).sorted().toList();
    }

    private String sql(String text) {
        return text.replace("DIR/", "file://" + folder + "/");
    }

    private void write(String name, String line) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.resolveSibling(".").normalize());
        Files.writeString(file, line + "\n");
    }

    private void link(String name, String target) throws IOException {
        Files.createSymbolicLink(folder.resolve(name), folder.resolve(target));
    }
}
