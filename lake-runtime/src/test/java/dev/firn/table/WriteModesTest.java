package dev.firn.table;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What DML leaves in a table's files, on both formats, copying on write and merging on read. */
class WriteModesTest {
    private static Lakehouse lake;
    private Session session;

    @BeforeAll
    static void open(@TempDir Path folder) {
        lake = Lakehouse.open(folder.toString());
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    private void create(String columns, int version, String mergeOnRead) {
        session = lake.session();
        session.execute("CREATE OR REPLACE TABLE t (%s) ICEBERG_VERSION = %s ICEBERG_MERGE_ON_READ_BEHAVIOR = '%s'"
                .formatted(columns, version, mergeOnRead));
    }

    @ParameterizedTest
    @CsvSource({"2, ENABLED", "2, DISABLED", "3, ENABLED", "3, DISABLED"})
    void aComparisonNeverDeletesNull(int version, String mergeOnRead) {
        create("v INT", version, mergeOnRead);
        Map.of("= 2", "1", "<> 2", "2", "NOT IN (2)", "2").forEach((test, kept) -> {
            session.execute("INSERT OVERWRITE INTO t VALUES (1), (2), (NULL)");
            assertThat(session.execute("DELETE FROM t WHERE v " + test)).isOne();
            assertThat(rows(session, "SELECT v FROM t ORDER BY v")).containsExactly(kept, "NULL");
        });
        // The bounds of this file now say that every value is 2.
        session.execute("INSERT OVERWRITE INTO t VALUES (2), (NULL)");
        assertThat(session.execute("DELETE FROM t WHERE v = 2")).isOne();
        assertThat(session.table("t").delete(Expressions.notEqual("v", 2))).isZero();
        assertThat(rows(session, "SELECT v FROM t")).containsExactly("NULL");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void copyOnWriteLeavesNoDeletes(int version) throws IOException {
        create("id INT, n INT", version, "DISABLED");
        session.execute("INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (4, 0)");
        session.execute("UPDATE t SET n = 1 WHERE id = 1");
        session.execute("DELETE FROM t WHERE id = 2");
        session.execute(
                "MERGE INTO t USING (SELECT column1 AS id FROM VALUES (3), (5)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 3 WHEN NOT MATCHED THEN INSERT VALUES (id, 5)");

        assertThat(rows(session, "SELECT * FROM t ORDER BY id")).containsExactly("1|1", "3|3", "4|0", "5|5");
        assertThat(files()).containsExactlyInAnyOrder("1-0", "1-0", "2-0");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void mergeOnReadRewritesAFileOnceItIsMostlyDeleted(int version) throws IOException {
        create("id INT", version, "ENABLED");
        session.execute("INSERT INTO t SELECT index FROM TABLE(FLATTEN(ARRAY_GENERATE_RANGE(0, 300)))");

        session.execute("DELETE FROM t WHERE id % 3 = 0");
        assertThat(files()).containsExactly("300-100");
        session.execute("DELETE FROM t WHERE id % 3 = 1");
        assertThat(files()).containsExactly("100-0");
        assertThat(rows(session, "SELECT COUNT(*), MIN(id % 3) FROM t")).containsExactly("100|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ENABLED", "DISABLED"})
    void rowsKeepTheirIdsAndOnlyChangedOnesGetANewSequenceNumber(String mergeOnRead) {
        create("id INT, n INT", 3, mergeOnRead);
        session.execute("INSERT INTO t VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0)");
        session.execute("UPDATE t SET n = 1 WHERE id IN (1, 2)");
        session.execute(
                "MERGE INTO t USING (SELECT column1 AS id FROM VALUES (0), (2), (9)) s ON t.id = s.id WHEN MATCHED AND t.id = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = 2 WHEN NOT MATCHED THEN INSERT VALUES (id, 0)");
        ManagedTable table = session.table("t");
        table.upsert(List.of(GenericRecord.create(table.schema()).copy("id", 3L, "n", 3L)), Upsert.byKey("id"));

        List<Row> found = lineage();
        assertThat(found.subList(0, 4)).map(Row::toString).containsExactly("1|1|1|2", "2|2|2|3", "3|3|3|4", "4|0|4|1");
        assertThat((Long) found.get(4).get(2)).isGreaterThan(4);
        assertThat(found.get(4).get(3)).isEqualTo(3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ENABLED", "DISABLED"})
    void rowIdsStayUniqueWhenATransactionIsOvertaken(String mergeOnRead) {
        create("id INT, n INT", 3, mergeOnRead);
        session.execute("INSERT INTO t VALUES (0, 0), (1, 0)");
        session.executeScript("BEGIN; INSERT INTO t VALUES (2, 0), (3, 0); UPDATE t SET n = 1 WHERE id IN (1, 2)");
        lake.session().execute("INSERT INTO t VALUES (4, 0), (5, 0)");
        session.execute("COMMIT");

        assertThat(lineage())
                .map(row -> row.get(2))
                .hasSize(6)
                .doesNotContainNull()
                .doesNotHaveDuplicates()
                .startsWith(0L, 1L);
    }

    @Test
    void aDynamicTableMatchesAfterItsSourcesRowsAreRenumbered() {
        create("id INT, n INT", 3, "DISABLED");
        session.executeScript("""
        INSERT INTO t VALUES (1, 1), (1, 1), (2, 2);
        CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT id, n FROM t;
        INSERT OVERWRITE INTO t SELECT * FROM t;
        UPDATE t SET n = 3 WHERE id = 2;
        ALTER DYNAMIC TABLE d REFRESH""");

        assertThat(rows(session, "SELECT * FROM d ORDER BY id")).containsExactly("1|1", "1|1", "2|3");
    }

    @ParameterizedTest
    @CsvSource({"2, DISABLED", "3, ENABLED", "3, DISABLED"})
    void anUpdateOfAnotherColumnLeavesAVariantAsItWas(int version, String mergeOnRead) {
        create("id INT, v VARIANT", version, mergeOnRead);
        String document = "{\"a\":{\"b\":null,\"c\":[1,{}]},\"z\":12345678901234567890}";
        session.execute(
                "INSERT INTO t SELECT column1, PARSE_JSON(column2) FROM VALUES (1, ?), (2, 'null'), (3, NULL), (4, ?)",
                document,
                document);
        session.execute("UPDATE t SET id = id * 10 WHERE id < 4");

        assertThat(rows(session, "SELECT * FROM t ORDER BY id"))
                .containsExactly("4|" + document, "10|" + document, "20|null", "30|NULL");
    }

    @Test
    void anUpdateKeepsTheVariantsThatAnotherWriterShredded(@TempDir Path folder) throws Exception {
        create("id INT, v VARIANT", 3, "DISABLED");
        Path file = folder.resolve("shredded.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement statement = duck.createStatement()) {
            statement.execute("""
        COPY (SELECT CAST(id AS BIGINT) AS id, CAST(CAST(doc AS JSON) AS VARIANT) AS v
              FROM (VALUES (1, '{"a":1,"b":null,"c":{"d":[2]}}'), (2, '{"a":"text"}')) t(id, doc))
        TO '%s' (FIELD_IDS {id: 1, v: 2}, SHREDDING {v: 'STRUCT(a BIGINT)'})""".formatted(file));
        }
        String home = session.table("t").iceberg().location();
        Path placed = Files.move(file, Path.of(URI.create(home)).resolve(file.getFileName()));
        DataFile data = DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(home + "/" + file.getFileName())
                .withFileSizeInBytes(Files.size(placed))
                .withRecordCount(2)
                .build();
        ((StatementRunner) session)
                .run(
                        Effect.WRITE,
                        context -> context.transaction()
                                .tables()
                                .change(table(context), FileChange.append(List.of(data))));

        session.execute("UPDATE t SET id = 3 WHERE id = 1");

        assertThat(rows(session, "SELECT * FROM t ORDER BY id"))
                .containsExactly("2|{\"a\":\"text\"}", "3|{\"a\":1,\"b\":null,\"c\":{\"d\":[2]}}");
    }

    private static IcebergTable table(StatementContext context) {
        return TargetTable.named(new ObjectName(Name.of("T"), Position.NONE), context)
                .table();
    }

    /** Returns the rows by their first column, each followed by its id and its last updated sequence number. */
    private List<Row> lineage() {
        return ((StatementRunner) session)
                        .run(
                                Effect.READ,
                                context -> context.workspace()
                                        .query(Plan.Scan.of(
                                                TableSource.of(table(context)).withLineage()))
                                        .toList())
                        .stream()
                        .sorted(Comparator.comparing(row -> (Long) row.get(0)))
                        .toList();
    }

    /** Describes each data file as its rows less its deleted rows. */
    private List<String> files() throws IOException {
        List<String> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                session.table("t").iceberg().newScan().planFiles()) {
            tasks.forEach(task -> files.add(task.file().recordCount() + "-"
                    + task.deletes().stream().mapToLong(DeleteFile::recordCount).sum()));
        }
        return files;
    }
}
