package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark as the witness of native variants and structured columns. */
class VariantIT {
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path dir) {
        lake = Lakehouse.builder()
                .set("s3_endpoint", Minio.endpoint().toString())
                .set("default_volume", "s3://" + Minio.newBucket() + "/lake")
                .open(dir.toString());
        session = lake.session();
    }

    @AfterEach
    void close() {
        session.close();
        lake.close();
    }

    @Test
    void sparkReadsNativeVariants() throws IOException {
        session.execute("CREATE ICEBERG TABLE t (id INT, v VARIANT) ICEBERG_VERSION = 3");
        session.execute("""
                INSERT INTO t SELECT index, value FROM TABLE(FLATTEN(PARSE_JSON('[null, 18446744073709551615, -300,
                    0.0000000000001, -12345678901234567890123456789012345.678, "é", [true, []],
                    {"zeta": 1, "mid": null, "alpha": {"b": 2.5, "B": {}}}]')))
                UNION ALL SELECT 8, NULL""");

        assertThat(Spark.shared()
                        .sql("SELECT id, v IS NULL, to_json(v), variant_get(v, '$.zeta', 'int') FROM " + inSpark()
                                + " ORDER BY id"))
                .hasSize(9)
                .isEqualTo(rows("SELECT id, v IS NULL, v, v:zeta::INT FROM t ORDER BY id"));
    }

    @Test
    void sparkReadsStructuredColumns() throws IOException {
        session.execute("""
                CREATE TABLE t (o OBJECT(d NUMBER(38,3), bin BINARY, ltz TIMESTAMP_LTZ, l ARRAY(DATE)), m MAP(INT, STRING))""");
        session.execute("""
                INSERT INTO t SELECT PARSE_JSON('{"d": 12345678901234567890123456789012345.678, "bin": "005CFF",
                    "ltz": "1970-01-01 01:00:07 +0100", "l": [null, "1969-12-31"]}'), {'10': 'x'}""");

        assertThat(Spark.shared()
                        .sql("SELECT o.d, hex(o.bin), unix_seconds(o.ltz), o.l[0], o.l[1], m[10] FROM " + inSpark()))
                .containsExactly("12345678901234567890123456789012345.678|005CFF|7|NULL|1969-12-31|x")
                .isEqualTo(rows("SELECT o:d, o:bin, DATE_PART(epoch_second, o:ltz), o:l[0], o:l[1], m[10] FROM t"));
    }

    private List<String> rows(String query) {
        return session.query(query).toList().stream().map(Row::toString).toList();
    }

    private String inSpark() throws IOException {
        String information =
                rows("SELECT SYSTEM$GET_ICEBERG_TABLE_INFORMATION('t')").get(0);
        return Spark.shared()
                .open(new ObjectMapper()
                        .readTree(information)
                        .get("metadataLocation")
                        .asText());
    }
}
