package dev.firn.query;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of mistake gives one clear message with its position, and changes nothing. */
class ErrorsTest {
    @TempDir
    Path dir;

    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open() {
        lake = Lakehouse.open(dir.resolve("lake").toString());
        session = lake.session();
        session.execute("CREATE TABLE sales AS SELECT * FROM VALUES (1, '10'), (2, 'ten') v (id, revenue)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private List<Object> everything() throws IOException {
        return List.of(
                rows(session, "SHOW TABLES"),
                rows(session, "SELECT * FROM sales ORDER BY id"),
                Lakes.filesUnder(dir.resolve("lake/tables")));
    }

    private FirnException failureOf(String sql, ErrorCode code) throws IOException {
        List<Object> before = everything();
        FirnException error = catchThrowableOfType(FirnException.class, () -> session.execute(sql));
        assertThat(error).hasFieldOrPropertyWithValue("code", code);
        assertThat(error.getMessage()).doesNotContain("DuckDB", "Exception", "read_parquet", " Error: ");
        assertThat(everything()).isEqualTo(before);
        return error;
    }

    @Test
    void aSyntaxError() throws IOException {
        FirnException error = failureOf("DELETE FROM sales\nWHERE id = = 1", ErrorCode.SYNTAX_ERROR);

        assertThat(error.position()).contains(new Position(2, 12));
        assertThat(error).hasMessageContaining("line 2, column 12").hasMessageEndingWith("""
                  WHERE id = = 1
                             ^\
                """);
    }

    @Test
    void anUnknownName() throws IOException {
        assertThat(failureOf("UPDATE sales\nSET id = 0 WHERE revenu = '10'", ErrorCode.COLUMN_NOT_FOUND))
                .hasMessageContainingAll("REVENU ", "line 2, column 18", "Did you mean REVENUE?");
        assertThat(failureOf("INSERT INTO sales SELECT * FROM sails", ErrorCode.OBJECT_NOT_FOUND))
                .hasMessageContainingAll("SAILS", "line 1, column 33", "Did you mean SALES?");
    }

    @Test
    void aBadCast() throws IOException {
        String sql = "CREATE OR REPLACE TABLE sales AS\nSELECT id, CAST(revenue AS INT) AS revenue FROM sales";

        assertThat(failureOf(sql, ErrorCode.INVALID_CAST)).hasMessageContainingAll("'ten'", "line 2, column 12");
    }

    @Test
    void aMalformedJsonFile() throws IOException {
        Lakes.write(dir.resolve("in/good.json"), "{\"id\": 3}\n");
        Lakes.write(dir.resolve("in/torn.json"), "{\"id\": 4}\n{\"id\": 5}\n{\"id\": 6,, }\n");
        session.execute("CREATE STAGE landing URL = 'file://" + dir + "/in/'");
        session.execute("CREATE EXTERNAL TABLE docs LOCATION = @landing FILE_FORMAT = (TYPE = JSON)");

        assertThat(failureOf("INSERT INTO sales SELECT value:id::INT, '0' FROM docs", ErrorCode.MALFORMED_DATA))
                .hasMessageContainingAll("torn.json", "line 3");
    }
}
