package dev.firn.table;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import dev.firn.testing.Lakes;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileOperation.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins which data files DML reads and writes. */
class DmlFileOperationsTest {
    private final List<FileOperation> operations = new CopyOnWriteArrayList<>();
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = Lakes.instrumented(folder, instruments -> instruments.withFiles(operations::add));
        session = lake.session();
        session.execute(Lakes.THOUSAND);
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private List<String> parquet(Kind kind) {
        return operations.stream()
                .filter(operation ->
                        operation.kind() == kind && operation.location().endsWith(".parquet"))
                .map(FileOperation::location)
                .distinct()
                .toList();
    }

    private long run(String sql) {
        operations.clear();
        return session.execute(sql);
    }

    /** Fills a table with three files of a thousand consecutive ids, and returns them in order. */
    private List<String> threeFiles() {
        session.execute("CREATE TABLE t (id INT, v INT)");
        operations.clear();
        IntStream.range(0, 3).forEach(i -> session.execute("INSERT INTO t SELECT n + ?, 0 FROM k", i * 1000));
        return parquet(Kind.WRITE);
    }

    @Test
    void aJoinReadsOnlyTheFilesThatCanHoldItsKeys() {
        List<String> files = threeFiles();

        assertThat(
                        run(
                                "MERGE INTO t USING (SELECT n + 1000 AS id FROM k WHERE n < 300) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 1"))
                .isEqualTo(300);
        assertThat(parquet(Kind.READ)).containsExactly(files.get(1));

        assertThat(
                        run(
                                "MERGE INTO t USING (SELECT column1 AS id FROM VALUES (5), (2005), (7000)) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (id, 0)"))
                .isEqualTo(3);
        assertThat(parquet(Kind.READ)).containsExactlyInAnyOrder(files.get(0), files.get(2));

        assertThat(run("UPDATE t SET v = 2 FROM k WHERE t.id = k.n + 2000 AND k.n = 6"))
                .isOne();
        assertThat(parquet(Kind.READ)).contains(files.get(2)).doesNotContain(files.get(0), files.get(1));

        assertThat(run("DELETE FROM t USING k WHERE t.id = k.n AND k.n = 6")).isOne();
        assertThat(parquet(Kind.READ)).contains(files.get(0)).doesNotContain(files.get(1), files.get(2));
    }

    @Test
    void anUpsertOfOneKeyReadsOneBucket() {
        session.execute("CREATE TABLE t PARTITION BY (BUCKET(8, id)) AS SELECT n AS id, 0 AS v FROM k");
        ManagedTable table = session.table("t");
        operations.clear();

        assertThat(table.upsert(
                        List.of(GenericRecord.create(table.schema()).copy("id", 500L, "v", 1L)), Upsert.byKey("id")))
                .isOne();
        assertThat(parquet(Kind.READ)).hasSize(1);
        assertThat(rows(session, "SELECT COUNT(*), SUM(v) FROM t")).containsExactly("1000|1");
    }

    @Test
    void aDeleteReadsOnlyTheFilesThatItTakesPartOf() {
        List<String> files = threeFiles();

        assertThat(run("DELETE FROM t WHERE id < 1010")).isEqualTo(1010);
        assertThat(parquet(Kind.READ)).containsExactly(files.get(1));
        assertThat(rows(session, "SELECT COUNT(*), MIN(id) FROM t")).containsExactly("1990|1010");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aDeleteOfWholePartitionsTouchesMetadataOnly(int version) {
        session.execute("CREATE TABLE t PARTITION BY (DAY(seen)) ICEBERG_VERSION = " + version
                + " AS SELECT n, DATEADD(hour, n, '2026-03-01'::TIMESTAMP_NTZ) AS seen FROM k WHERE n < 120");
        session.execute("DELETE FROM t WHERE n = 3");
        operations.clear();

        assertThat(session.execute("DELETE FROM t WHERE seen < '2026-03-02'")).isEqualTo(23);
        assertThat(session.table("t").delete(Expressions.greaterThanOrEqual("seen", "2026-03-05T00:00:00")))
                .isEqualTo(24);
        assertThat(session.execute("DELETE FROM t WHERE seen >= '2026-03-03' AND seen < '2026-03-04'"))
                .isEqualTo(24);
        assertThat(session.execute("DELETE FROM t")).isEqualTo(48);

        assertThat(operations)
                .isNotEmpty()
                .allMatch(operation -> operation.location().contains("/metadata/"));
        assertThat(rows(session, "SELECT * FROM t")).isEmpty();
    }
}
