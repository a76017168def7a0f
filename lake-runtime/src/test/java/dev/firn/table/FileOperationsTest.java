package dev.firn.table;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.testing.Lakes;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileOperation.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pins which files a statement touches, as that is what costs time and money in a bucket. */
class FileOperationsTest {
    private final List<FileOperation> operations = new CopyOnWriteArrayList<>();
    private Path landing;
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void landTwoDays(@TempDir Path dir) throws IOException {
        landing = dir.resolve("landing");
        land("2026-03-01/a.json", 1);
        land("2026-03-02/b.json", 2);
        land("2026-03-02/c.json", 3);
        lake = Lakes.instrumented(dir.resolve("lake"), instruments -> instruments.withFiles(operations::add));
        session = lake.session();
        session.executeScript("""
                CREATE STAGE landing URL = 'file://%s/';
                CREATE EXTERNAL TABLE orders (day DATE AS TO_DATE(SPLIT_PART(METADATA$FILENAME, '/', 1)))
                PARTITION BY (day) LOCATION = @landing FILE_FORMAT = (TYPE = JSON)""".formatted(landing));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void land(String file, int units) throws IOException {
        Lakes.write(landing.resolve(file), "{\"items\": [{\"units\": " + units + "}]}");
    }

    /** Runs a statement, and returns the files that it did this to. */
    private List<String> touched(Kind kind, String sql) {
        operations.clear();
        session.execute(sql);
        return operations.stream()
                .filter(operation -> operation.kind() == kind)
                .map(FileOperation::location)
                .toList();
    }

    private List<String> staged(List<String> files) {
        String root = "file://" + landing + "/";
        return files.stream()
                .filter(file -> file.startsWith(root))
                .map(file -> file.substring(root.length()))
                .toList();
    }

    private static List<String> parquet(List<String> files) {
        return files.stream().filter(file -> file.endsWith(".parquet")).toList();
    }

    private void createChain() {
        session.executeScript("""
                CREATE DYNAMIC ICEBERG TABLE items TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                SELECT day, f.value:units::INT AS units FROM orders o, LATERAL FLATTEN(o.value:items) f;
                CREATE DYNAMIC ICEBERG TABLE totals TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS
                SELECT day, SUM(units) AS units FROM items GROUP BY day""");
    }

    @Test
    void aOneDayFilterOpensOnlyThatDaysFiles() {
        assertThat(staged(touched(Kind.READ, "SELECT value FROM orders WHERE day = '2026-03-02'")))
                .containsExactlyInAnyOrder("2026-03-02/b.json", "2026-03-02/c.json");
        assertThat(operations).noneMatch(operation -> operation.location().contains("2026-03-01/a.json"));
    }

    @Test
    void aRefreshAfterNewFilesReadsNoOlderStagedFile() throws IOException {
        createChain();
        land("2026-03-02/d.json", 10);
        session.execute("ALTER EXTERNAL TABLE orders REFRESH");

        assertThat(staged(touched(Kind.READ, "ALTER DYNAMIC TABLE totals REFRESH")))
                .containsExactly("2026-03-02/d.json");
        assertThat(rows(session, "SELECT * FROM totals ORDER BY day")).containsExactly("2026-03-01|1", "2026-03-02|15");
    }

    @Test
    void aRefreshAfterAnAppendReadsNoOlderFileOfThatSource() {
        List<String> older = parquet(
                touched(Kind.WRITE, "CREATE TABLE sales AS SELECT * FROM VALUES ('A', 1), ('B', 2) v (sku, n)"));
        session.execute("""
                CREATE DYNAMIC TABLE by_sku TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS
                SELECT sku, SUM(n) AS total, COUNT(*) AS sold FROM sales GROUP BY sku""");
        List<String> appended = parquet(touched(Kind.WRITE, "INSERT INTO sales VALUES ('A', 10), ('C', 3)"));

        assertThat(touched(Kind.READ, "ALTER DYNAMIC TABLE by_sku REFRESH"))
                .containsAnyElementsOf(appended)
                .doesNotContainAnyElementsOf(older);
        assertThat(rows(session, "SELECT * FROM by_sku ORDER BY sku")).containsExactly("A|11|2", "B|2|1", "C|3|1");
    }

    @Test
    void aRefreshWithNoDataReadsNoDataFile() {
        createChain();

        List<String> read = touched(Kind.READ, "ALTER DYNAMIC TABLE totals REFRESH");

        assertThat(parquet(read)).isEmpty();
        assertThat(staged(read)).isEmpty();
        assertThat(rows(session, """
                SELECT refresh_action FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'totals'))
                WHERE refresh_trigger = 'MANUAL'""")).containsExactly("NO_DATA");
    }
}
