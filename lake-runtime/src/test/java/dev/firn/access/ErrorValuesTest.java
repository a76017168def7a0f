package dev.firn.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The value that must not get out is {@code s3cr3t}, which is no number. Ann holds the role READER. */
class ErrorValuesTest {
    private static final String VALUE = "s3cr3t";

    @TempDir
    Path folder;

    private Lakehouse lake;
    private Session admin;
    private Session ann;

    @BeforeEach
    void open() {
        lake = Lakehouse.open(folder.resolve("lake").toString());
        admin = lake.session();
        admin.executeScript("""
                CREATE ROLE reader; CREATE USER ann DEFAULT_ROLE = reader; GRANT ROLE reader TO USER ann;
                GRANT USAGE ON DATABASE main TO ROLE reader; GRANT ALL ON SCHEMA public TO ROLE reader;
                GRANT EXECUTE TASK ON ACCOUNT TO ROLE reader;
                CREATE TABLE t (id INT, code STRING, short VARCHAR(2));
                INSERT INTO t VALUES (1, '1', NULL)""");
        ann = lake.session("ann");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void dmlWithoutSelectLearnsNothingFromItsErrors() {
        spoil();
        grant("INSERT, UPDATE, DELETE ON TABLE t");

        hiddenUntil(
                "SELECT ON TABLE t",
                "UPDATE t SET id = code::INT",
                "UPDATE t SET short = code",
                "UPDATE t SET id = 0 WHERE TO_DATE(IFF(id = 2, code, NULL)) IS NULL",
                "DELETE FROM t WHERE code::INT > 0",
                "MERGE INTO t USING (SELECT 2 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = code",
                "MERGE INTO t USING (SELECT 2 id) s ON t.code::INT = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (1)",
                "EXECUTE IMMEDIATE 'UPDATE t SET id = code::INT'");
    }

    @Test
    void theBadRecordsOfAnExternalTableTakeSelect() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("files")).resolve("a.csv"), VALUE + "\n");
        admin.executeScript("""
                CREATE STAGE files URL = '%s';
                CREATE EXTERNAL TABLE e (n INT AS (value:c1::INT)) LOCATION = @files FILE_FORMAT = (TYPE = CSV)""".formatted(folder.resolve("files").toUri()));
        grant("REFERENCES ON EXTERNAL TABLE e");
        String errors = "SELECT * FROM TABLE(INFORMATION_SCHEMA.EXTERNAL_TABLE_ERRORS(TABLE_NAME => 'e'))";

        assertThatThrownBy(() -> Lakes.rows(ann, errors)).hasMessageContaining("lacks SELECT");
        grant("SELECT ON EXTERNAL TABLE e");
        assertThat(Lakes.rows(ann, errors)).singleElement().asString().contains(VALUE);
    }

    @Test
    void whatRunsWithItsOwnersRightsDoesNotQuoteItsSources() {
        admin.executeScript("""
                CREATE VIEW v AS SELECT code::INT n FROM t;
                CREATE MATERIALIZED VIEW m AS SELECT code::INT n FROM t;
                CREATE FUNCTION f() RETURNS INT AS '(SELECT MAX(code) FROM t)::INT'""");
        spoil();
        grant("SELECT ON VIEW v", "SELECT ON MATERIALIZED VIEW m", "USAGE ON FUNCTION f()");
        ann.executeScript("CREATE STREAM s ON VIEW v SHOW_INITIAL_ROWS = TRUE; CREATE VIEW own AS SELECT * FROM v");

        hiddenUntil(
                "SELECT ON TABLE t",
                "SELECT n FROM v",
                "SELECT n + 1 FROM own",
                "SELECT n FROM m",
                "SELECT n FROM s",
                "SELECT f()",
                "SET x = (SELECT MAX(n) FROM v)",
                "SELECT * FROM (SELECT 1 a, n FROM v) PIVOT (SUM(a) FOR n IN (ANY))",
                "CREATE TABLE copy AS SELECT * FROM v",
                "COPY INTO @~/out FROM v",
                "SELECT 1 ->> SELECT n FROM v",
                "CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT * FROM v");
    }

    @Test
    void aReadersConditionDoesNotQuoteARowThatAViewHides() {
        spoil();
        admin.executeScript("""
                CREATE TABLE allowed AS SELECT * FROM VALUES (1), (3);
                CREATE VIEW v AS SELECT id, code FROM t JOIN allowed ON id = column1""");
        grant("SELECT ON VIEW v");

        for (String query : List.of("SELECT id FROM v WHERE code::INT > 0", "SELECT code::INT n FROM v WHERE n > 0")) {
            assertThat(outcome(ann, query)).doesNotContain(VALUE);
        }
    }

    @Test
    void anErrorStillQuotesWhatItsReaderMaySee() {
        admin.executeScript("INSERT INTO t VALUES (2, 'open', NULL); CREATE VIEW v AS SELECT code FROM t WHERE id < 5");
        grant("SELECT ON VIEW v", "INSERT ON TABLE t");

        for (String statement : List.of(
                "SELECT code::INT FROM v ORDER BY 1",
                "SELECT SUM(code::INT) FROM v",
                "SELECT 'open'::INT FROM v",
                "INSERT INTO t (id) VALUES ('open')")) {
            assertThatThrownBy(() -> ann.execute(statement), statement).hasMessageContaining("Numeric value 'open'");
        }
    }

    @Test
    void aWithheldErrorKeepsItsCodeAndItsPlace() {
        spoil();
        grant("UPDATE ON TABLE t");

        assertThatThrownBy(() -> ann.execute("UPDATE t SET id = code::INT"))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_CAST))
                .hasMessageContaining("cannot be converted to its type (line 1, column 19)")
                .hasMessageContaining("UPDATE t SET");
    }

    @Test
    void theHistoryOfARefreshQuotesOnlyToWhoMaySelectTheSources() {
        admin.executeScript("""
                CREATE DYNAMIC TABLE up TARGET_LAG = DOWNSTREAM AS SELECT code::INT n FROM t;
                CREATE DYNAMIC TABLE down TARGET_LAG = '1 minute' AS SELECT n FROM up""");
        spoil();
        assertThat(outcome(admin, "ALTER DYNAMIC TABLE down REFRESH")).contains(VALUE);
        grant("MONITOR, SELECT ON DYNAMIC TABLE down");
        String history = "SELECT state, state_message FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY())";
        assertThat(outcome(ann, history)).contains("UPSTREAM_FAILED").doesNotContain(VALUE);
        grant("OPERATE ON DYNAMIC TABLE down", "OPERATE, SELECT ON DYNAMIC TABLE up");

        hiddenUntil(
                "SELECT ON TABLE t",
                history + " WHERE name = 'DOWN'",
                history + " WHERE name = 'UP'",
                "SELECT * FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES())",
                "ALTER DYNAMIC TABLE down REFRESH");
    }

    @Test
    void owningADynamicTableOverAViewShowsNothingBeneathTheView() {
        admin.execute("CREATE VIEW v AS SELECT code::INT n FROM t");
        grant("SELECT ON VIEW v");
        ann.executeScript(
                "CREATE VIEW own AS SELECT * FROM v; CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT * FROM own");
        spoil();
        assertThat(outcome(ann, "ALTER DYNAMIC TABLE d REFRESH"))
                .contains("INVALID_CAST")
                .doesNotContain(VALUE);
        ann.execute("CREATE OR REPLACE VIEW own AS SELECT 1 n");

        hiddenUntil("SELECT ON TABLE t", "SELECT * FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY())");
    }

    @Test
    void aTasksFailureQuotesOnlyToWhoMaySelectWhatItRead() {
        spoil();
        admin.executeScript("""
                CREATE TASK direct AS SELECT code::INT FROM t;
                CREATE TASK carried AS BEGIN SET x = (SELECT MAX(code) FROM t); SELECT $x::INT; END;
                CREATE TASK guarded WHEN (SELECT MAX(code::INT) FROM t) > 0 AS SELECT 1;
                CREATE TASK calling AS EXECUTE TASK direct AWAIT""");
        grant("OPERATE ON ALL TASKS IN SCHEMA public", "MONITOR EXECUTION ON ACCOUNT");

        hiddenUntil(
                "SELECT ON TABLE t",
                "EXECUTE TASK direct",
                "EXECUTE TASK carried AWAIT",
                "EXECUTE TASK guarded AWAIT",
                "EXECUTE TASK calling AWAIT",
                "SELECT * FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY())");
    }

    @Test
    void aLoadsBadRecordsAreForWhoMayReadTheFiles() throws IOException {
        stage();
        admin.execute("COPY INTO t FROM @landing ON_ERROR = CONTINUE");
        grant("INSERT ON TABLE t");

        hiddenUntil(
                "READ ON STAGE landing",
                "SELECT * FROM TABLE(VALIDATE(t))",
                "SELECT * FROM TABLE(INFORMATION_SCHEMA.COPY_HISTORY(TABLE_NAME => 't'))",
                "SELECT * FROM INFORMATION_SCHEMA.LOAD_HISTORY");
        assertThat(outcome(ann, "COPY INTO t FROM @landing FORCE = TRUE")).contains(VALUE);
        admin.execute("REVOKE READ ON STAGE landing FROM ROLE reader");
        grant("SELECT ON TABLE t");
        assertThat(outcome(ann, "SELECT * FROM TABLE(VALIDATE(t))"))
                .contains(VALUE)
                .doesNotContain("rest");
    }

    @Test
    void aLoadDoesNotQuoteWhatAFunctionInItsQueryReads() {
        spoil();
        admin.execute("CREATE FUNCTION f(x STRING) RETURNS INT AS '(SELECT MAX(code) FROM t)::INT'");
        grant("USAGE ON FUNCTION f(STRING)");
        ann.executeScript("CREATE TABLE own (n INT); COPY INTO @~/in FROM (SELECT 1)");
        String copy = "COPY INTO own FROM (SELECT f($1) FROM @~) FORCE = TRUE";
        assertThat(outcome(ann, copy + " VALIDATION_MODE = RETURN_ERRORS")).doesNotContain(VALUE);

        hiddenUntil("SELECT ON TABLE t", copy, copy + " ON_ERROR = CONTINUE", "SELECT * FROM TABLE(VALIDATE(own))");
    }

    @Test
    void aPipesOperatorSeesNoValueOfItsFiles() throws IOException {
        admin.executeScript("CREATE STAGE landing URL = 'file://" + folder + "/in/';"
                + " CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @landing");
        writeFile();
        lake.runDue();
        grant("OPERATE ON PIPE p");

        hiddenUntil("READ ON STAGE landing", "SELECT SYSTEM$PIPE_STATUS('p')", "ALTER PIPE p REFRESH");
    }

    @Test
    void aViewOverAStageDoesNotQuoteItsFiles() throws IOException {
        stage();
        admin.execute("CREATE VIEW v AS SELECT $1::INT n FROM @landing");
        grant("SELECT ON VIEW v");

        hiddenUntil("READ ON STAGE landing", "SELECT * FROM v");
    }

    private void stage() throws IOException {
        writeFile();
        admin.execute("CREATE STAGE landing URL = 'file://" + folder + "/in/'");
    }

    private void writeFile() throws IOException {
        Path file = Files.createDirectories(folder.resolve("in")).resolve("a.csv");
        Files.writeString(file, VALUE + ",rest,x\n");
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(3600)));
    }

    private void spoil() {
        admin.execute("INSERT INTO t VALUES (2, ?, NULL)", VALUE);
    }

    private void grant(String... privileges) {
        for (String privilege : privileges) {
            admin.execute("GRANT " + privilege + " TO ROLE reader");
        }
    }

    private void hiddenUntil(String privilege, String... statements) {
        for (String statement : statements) {
            assertThat(outcome(ann, statement))
                    .as(statement)
                    .contains("is shown only to a role")
                    .doesNotContain(VALUE);
        }
        grant(privilege);
        for (String statement : statements) {
            assertThat(outcome(ann, statement)).as(statement).contains(VALUE);
        }
    }

    /** Returns the rows, or the error with all its causes. */
    private static String outcome(Session session, String statement) {
        try {
            return session.query(statement).toList().toString();
        } catch (FirnException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            return e.code() + " " + trace;
        }
    }
}
