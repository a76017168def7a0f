package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads what DML leaves: its deletes, partitions, metrics and types. */
class WrittenTablesIT {
    private static final List<String> CHANGES = List.of(
            "UPDATE t SET amount = amount + 1, name = 'moved' WHERE id % 7 = 0",
            "DELETE FROM t WHERE id % 5 = 0 OR day < '1969-12-01'",
            "MERGE INTO t USING (SELECT column1 AS id FROM VALUES (1), (101), (102), (999)) s ON t.id = s.id"
                    + " WHEN MATCHED AND t.id = 102 THEN DELETE WHEN MATCHED THEN UPDATE SET ratio = 'NaN'"
                    + " WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
            "INSERT OVERWRITE INTO t SELECT * FROM t WHERE id > 100");
    private static final List<String> FILTERS =
            List.of("TRUE", "id = 101", "day >= '1970-02-01'", "name = 'moved'", "amount < 30.5", "day IS NULL");

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkGivesTheSameRowsAfterEachKindOfChange(int version, @TempDir Path folder) throws IOException {
        try (Lakehouse lake = onMinio(folder);
                Session session = lake.session()) {
            session.execute("CREATE ICEBERG TABLE t (id INT NOT NULL, name STRING, amount NUMBER(20,2), day DATE,"
                    + " ratio FLOAT) PARTITION BY (BUCKET(2, id), YEAR(day), TRUNCATE(1, name)) ICEBERG_VERSION = "
                    + version);
            session.execute("INSERT INTO t SELECT n, 'n' || n, n / 4, DATEADD(day, n, '1969-11-01'::DATE), n"
                    + " FROM (SELECT ROW_NUMBER() OVER (ORDER BY 1) AS n FROM TABLE(GENERATOR(ROWCOUNT => 200)))");
            for (String change : CHANGES) {
                session.execute(change);
                String opened = Spark.shared().open(session.table("t").metadataLocation());
                for (String filter : FILTERS) {
                    String query = "SELECT id, name, amount, day, ratio > 150 FROM %s WHERE " + filter + " ORDER BY id";
                    assertThat(Spark.shared().sql(query.formatted(opened)))
                            .as("%s after %s", filter, change)
                            .isEqualTo(session.query(query.formatted("t")).toList().stream()
                                    .map(Object::toString)
                                    .toList());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkReadsNestedAndSemiStructuredColumns(int version, @TempDir Path folder) throws IOException {
        try (Lakehouse lake = onMinio(folder);
                Session session = lake.session()) {
            session.execute(
                    "CREATE TABLE t (doc VARIANT, tags ARRAY(STRING), place OBJECT(x INT), sizes MAP(STRING, INT),"
                            + " seen TIMESTAMP_LTZ, wall TIMESTAMP_NTZ, raw BINARY, key UUID, file_index INT)"
                            + " ICEBERG_VERSION = " + version);
            session.execute("INSERT INTO t SELECT {'zeta': 1, 'alpha': [2]}, ['a', 'b'], {'x': 3}, {'s': 4},"
                    + " '1970-01-01 00:00:01', '1969-12-31 23:59:59', 'FF'::BINARY,"
                    + " 'ffffffff-0000-0000-0000-000000000001', 5");
            String opened = Spark.shared().open(session.table("t").metadataLocation());
            assertThat(Spark.shared()
                            .sql("SELECT CAST(doc AS STRING), tags[1], place.x, sizes['s'], unix_micros(seen),"
                                    + " CAST(wall AS STRING), hex(raw), key, file_index FROM " + opened))
                    .containsExactly("{\"alpha\":[2],\"zeta\":1}|b|3|4|1000000|1969-12-31 23:59:59|FF"
                            + "|ffffffff-0000-0000-0000-000000000001|5");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ENABLED", "DISABLED"})
    void sparkSeesThatUpdatedRowsKeepTheirIds(String mergeOnRead, @TempDir Path folder) throws IOException {
        try (Lakehouse lake = onMinio(folder);
                Session session = lake.session()) {
            session.execute("CREATE TABLE t (id INT, n INT) ICEBERG_VERSION = 3 ICEBERG_MERGE_ON_READ_BEHAVIOR = '"
                    + mergeOnRead + "'");
            session.executeScript("""
        INSERT INTO t VALUES (0, 0), (1, 0), (2, 0);
        UPDATE t SET n = 1 WHERE id = 1;
        MERGE INTO t USING (SELECT column1 AS id FROM VALUES (2), (9)) s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET n = 2 WHEN NOT MATCHED THEN INSERT VALUES (id, 9)""");

            String opened = Spark.shared().open(session.table("t").metadataLocation());
            assertThat(Spark.shared()
                            .sql("SELECT n, LEAST(_row_id, 3), _last_updated_sequence_number FROM " + opened
                                    + " ORDER BY id"))
                    .containsExactly("0|0|1", "1|1|2", "2|2|3", "9|3|3");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkReadsOldFilesAfterEvolution(int version, @TempDir Path folder) throws IOException {
        try (Lakehouse lake = onMinio(folder);
                Session session = lake.session()) {
            session.execute("CREATE ICEBERG TABLE t (id INT, zone STRING, n NUMBER(9,1), o OBJECT(a INT, b INT))"
                    + " PARTITION BY (zone) PATH_LAYOUT = HIERARCHICAL ICEBERG_VERSION = " + version);
            session.execute("INSERT INTO t SELECT column1, 'a/b', 1.5, {'a': 1, 'b': 2} FROM VALUES (1), (2)");
            session.execute("DELETE FROM t WHERE id = 2");
            for (String change : List.of(
                    "ALTER n TYPE NUMBER(2,1)",
                    "ADD seen DATE DEFAULT '1969-12-31'",
                    "RENAME COLUMN zone TO area",
                    "ALTER id TYPE LONG",
                    "ALTER o TYPE OBJECT(b LONG, c INT)",
                    "REPLACE PARTITION BY (YEAR(seen))",
                    "UPGRADE TO ICEBERG VERSION 3")) {
                session.execute("ALTER TABLE t " + change);
            }
            session.execute("INSERT INTO t (id) VALUES (3)");

            String opened = Spark.shared().open(session.table("t").metadataLocation());
            assertThat(Spark.shared()
                            .sql("SELECT id, area, n, o.b, o.c FROM " + opened
                                    + " WHERE seen = '1969-12-31' AND id < 3"))
                    .containsExactly("1|a/b|1.5|2|NULL");
        }
    }

    private static Lakehouse onMinio(Path folder) {
        return Lakehouse.builder()
                .set("default_volume", "s3://" + Minio.newBucket() + "/")
                .set("s3_endpoint", Minio.endpoint().toString())
                .open(folder.toString());
    }
}
