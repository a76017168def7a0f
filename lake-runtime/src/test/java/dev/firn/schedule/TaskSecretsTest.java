package dev.firn.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The secret in every task here is {@code hunter2}. A task that has got it whole returns its length, 7. */
class TaskSecretsTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-06-01T01:00:00Z"), ZoneOffset.UTC);
    private static final String STAGE =
            "CREATE OR REPLACE STAGE s URL = 's3://b/' CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = ";
    private static final String COMPUTED = "BEGIN SET k = 'hunter2'; " + STAGE
            + "$k); SET n = LENGTH($k)::STRING; CALL SYSTEM$SET_RETURN_VALUE($n); END";

    @TempDir
    Path folder;

    @Test
    void secretsAreNeitherShownNorStoredInClearAndTheTasksRun() throws IOException {
        try (Lakehouse lake = open();
                Session session = lake.session()) {
            session.executeScript(
                    "CREATE TASK plain AS EXECUTE IMMEDIATE $$" + STAGE + "'hunter2')$$; EXECUTE TASK plain AWAIT");
            session.executeScript("CREATE TASK original AS SELECT 1; ALTER TASK original MODIFY AS " + COMPUTED
                    + "; ALTER TASK original SET USER_TASK_TIMEOUT_MS = 60000; CREATE TASK computed CLONE original");
            session.executeScript("""
                    CREATE TASK configured CONFIG = '{"password": "hunter2-old"}' AS BEGIN
                      SELECT * FROM later;
                      SET n = LENGTH(SYSTEM$GET_TASK_GRAPH_CONFIG('password'))::STRING; CALL SYSTEM$SET_RETURN_VALUE($n);
                    END;
                    EXECUTE TASK configured USING CONFIG = '{"password": "hunter2"}'""");
            session.executeScript("CREATE TASK failing AS BEGIN SET k = 'hunter2' || missing; " + STAGE
                    + "$k); END; EXECUTE TASK failing");
            session.executeScript("CREATE TASK casting AS BEGIN SET k = 'hunter2'; " + STAGE
                    + "$k); SELECT $k::INT; END; EXECUTE TASK casting");

            checkTasks(session);
        }
        checkFile();
    }

    @Test
    void aNewBodyTakesThePlaceOfOneWithASecret() {
        try (Lakehouse lake = open();
                Session session = lake.session()) {
            session.executeScript("CREATE TASK k AS " + COMPUTED
                    + "; ALTER TASK k MODIFY AS CALL SYSTEM$SET_RETURN_VALUE('new'); EXECUTE TASK k AWAIT");

            assertThat(returned(session, "k")).isEqualTo("new");
        }
    }

    /** The archive is the metastore that format 1 kept for such tasks, for a dropped one, and for one in a dropped schema. */
    @Test
    void whatFormatOneKeptInClearIsEncryptedWhenItIsOpened() throws IOException, SQLException {
        try (InputStream old =
                new GZIPInputStream(TaskSecretsTest.class.getResourceAsStream("/stored/format-1-task-secrets.db.gz"))) {
            Files.copy(old, folder.resolve("metastore.db"));
        }
        try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("metastore.db"));
                PreparedStatement move = file.prepareStatement(
                        "UPDATE firn_entries SET value = replace(value, '/tmp/lakehouse-format-1', ?)")) {
            move.setString(1, folder.toString());
            move.execute();
        }
        assertThat(stored()).contains("hunter2");

        try (Lakehouse lake = open();
                Session session = lake.session()) {
            checkFile();
            session.executeScript(
                    "EXECUTE TASK plain AWAIT; UNDROP SCHEMA old; EXECUTE TASK old.inside AWAIT; USE SCHEMA public");
            checkTasks(session);
        }
        checkFile();
    }

    private static void checkTasks(Session session) {
        session.executeScript(
                "EXECUTE TASK computed AWAIT; CREATE VIEW later AS SELECT 1 n; EXECUTE TASK configured RETRY LAST AWAIT");
        assertThat(returned(session, "computed")).isEqualTo("7");
        assertThat(returned(session, "configured")).isEqualTo("7");
        for (String query : List.of(
                "SHOW TASKS IN ACCOUNT",
                "DESCRIBE TASK plain",
                "SELECT * FROM TABLE(INFORMATION_SCHEMA.TASK_DEPENDENTS(TASK_NAME => 'plain'))",
                "SELECT * FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY())")) {
            assertThat(session.query(query).toList().toString())
                    .doesNotContain("hunter2")
                    .contains("URL = 's3://b/'", "AWS_SECRET_KEY = '***'");
        }
    }

    private void checkFile() throws IOException {
        assertThat(stored().contains("hunter2")).isFalse();
        assertThat(Files.getPosixFilePermissions(folder.resolve("metastore.db")))
                .doesNotContain(PosixFilePermission.OTHERS_READ);
    }

    private String stored() throws IOException {
        Path log = folder.resolve("metastore.db-wal");
        return Files.readString(folder.resolve("metastore.db"), StandardCharsets.ISO_8859_1)
                + (Files.exists(log) ? Files.readString(log, StandardCharsets.ISO_8859_1) : "");
    }

    private static @Nullable String returned(Session session, String task) {
        return session.query(
                        "SELECT return_value FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(TASK_NAME => ?, RESULT_LIMIT => 1))",
                        task)
                .toList()
                .get(0)
                .text("return_value");
    }

    private Lakehouse open() {
        return Lakehouse.builder().clock(CLOCK).open(folder.toString());
    }
}
