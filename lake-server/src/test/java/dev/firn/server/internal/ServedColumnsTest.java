package dev.firn.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.internal.lake.Instruments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Defaults and partition terms mean the same to Firn and to another engine. */
class ServedColumnsTest {
    private static final TableIdentifier T = TableIdentifier.of("public", "t");

    private static final Schema DEFAULTS = SchemaParser.fromJson("""
            {"type": "struct", "fields": [
              {"id": 1, "name": "id", "type": "long", "required": false},
              {"id": 2, "name": "flag", "type": "boolean", "required": true, "write-default": true},
              {"id": 3, "name": "n", "type": "long", "required": false, "write-default": -9223372036854775808},
              {"id": 4, "name": "price", "type": "decimal(9,2)", "required": false, "write-default": "-1.50"},
              {"id": 5, "name": "ratio", "type": "float", "required": false, "write-default": 0.25},
              {"id": 6, "name": "word", "type": "string", "required": false, "write-default": "it's \\\\n é"},
              {"id": 7, "name": "raw", "type": "binary", "required": false, "write-default": "00FF"},
              {"id": 8, "name": "code", "type": "uuid", "required": false,
               "write-default": "f79c3e09-677c-4bbd-a479-3f349cb785e7"},
              {"id": 9, "name": "born", "type": "date", "required": false, "write-default": "2017-11-16"},
              {"id": 10, "name": "clock", "type": "time", "required": false, "write-default": "22:31:08.123456"},
              {"id": 11, "name": "wall", "type": "timestamp", "required": false, "write-default": "2017-11-16T22:31:08"},
              {"id": 12, "name": "seen", "type": "timestamptz", "required": false,
               "write-default": "2017-11-16T22:31:08.000001+00:00"}]}""");

    private Path dir;
    private ServedLake lake;
    private RESTCatalog client;

    @BeforeEach
    void serve(@TempDir Path folder) throws IOException {
        dir = folder;
        lake = new ServedLake(dir.resolve("lake"), true, Optional.empty(), Instruments.of(Clock.systemUTC()));
        client = lake.client(Map.of());
    }

    @AfterEach
    void stop() throws IOException {
        lake.close();
        assertThat(lake.faults).isEmpty();
    }

    private List<String> writeDefaults(String table) {
        return client.loadTable(TableIdentifier.of("public", table)).schema().columns().stream()
                .map(ServedColumnsTest::writeDefault)
                .toList();
    }

    private static String writeDefault(NestedField field) {
        return SingleValueParser.toJson(field.type(), field.writeDefault());
    }

    @Test
    void anotherEnginesWriteDefaultsFillWhatInsertMergeAndCopyLeaveOut() throws IOException {
        client.buildTable(T, DEFAULTS).withProperty("format-version", "3").create();
        Files.writeString(Files.createDirectories(dir.resolve("in")).resolve("a.csv"), "3\n");
        lake.sql("CREATE STAGE s URL = '" + dir.resolve("in").toUri() + "'");

        lake.sql("INSERT INTO t (id) VALUES (1)");
        lake.sql(
                "MERGE INTO t USING (SELECT 2 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)");
        lake.sql("COPY INTO t (id) FROM @s");

        assertThat(lake.rows("SELECT COUNT(*), * EXCLUDE (id) FROM t GROUP BY ALL"))
                .containsExactly("3|true|-9223372036854775808|-1.50|0.25|it's \\n é|00FF"
                        + "|f79c3e09-677c-4bbd-a479-3f349cb785e7|2017-11-16|22:31:08.123456"
                        + "|2017-11-16 22:31:08.000|2017-11-16 22:31:08.000001 Z");
    }

    @Test
    void constantDefaultsOfEveryTypeAreWrittenForOtherEngines() {
        client.buildTable(T, DEFAULTS).withProperty("format-version", "3").create();
        lake.sql("CREATE TABLE twin LIKE t");

        assertThat(writeDefaults("twin"))
                .isEqualTo(DEFAULTS.columns().stream()
                        .map(ServedColumnsTest::writeDefault)
                        .toList());
    }

    @Test
    void aWriteDefaultFollowsItsColumnThroughAnUpgradeAndOtherChanges() {
        lake.sql("CREATE ICEBERG TABLE t (a INT DEFAULT 1 + 2, b BIGINT DEFAULT 4, c DATE DEFAULT CURRENT_DATE(),"
                + " d DOUBLE DEFAULT 'NaN', e VARIANT DEFAULT NULL, f STRING DEFAULT 'x')");
        assertThat(writeDefaults("t")).containsOnly("null");

        lake.sql("ALTER TABLE t UPGRADE TO ICEBERG VERSION 3");
        lake.sql("ALTER TABLE t ALTER COLUMN a SET DATA TYPE BIGINT");
        lake.sql("ALTER TABLE t ALTER COLUMN b SET DATA TYPE NUMBER(5,0)");
        lake.sql("ALTER TABLE t ALTER COLUMN f DROP DEFAULT");

        assertThat(writeDefaults("t")).containsExactly("3", "\"4\"", "null", "null", "null", "null");
        assertThat(lake.rows("SELECT column_default FROM information_schema.columns"
                        + " WHERE table_name = 'T' AND column_name = 'A'"))
                .containsExactly("1 + 2");
    }

    @Test
    void aDefaultThatAnotherEngineChangesOrDropsIsSoForFirn() {
        lake.sql("CREATE TABLE t (id INT, a BIGINT DEFAULT 1, b STRING DEFAULT 'x') ICEBERG_VERSION = 3");
        client.loadTable(T)
                .updateSchema()
                .updateColumnDefault("b", Literal.of("y"))
                .updateColumnDefault("a", null)
                .commit();

        lake.sql("INSERT INTO t (id) VALUES (1)");

        assertThat(lake.rows("SELECT * FROM t")).containsExactly("1|NULL|y");
    }

    @Test
    void anotherEngineCannotPartitionByAUuid() {
        Schema codes = new Schema(NestedField.optional(1, "code", Types.UUIDType.get()));
        PartitionSpec byCode = PartitionSpec.builderFor(codes).identity("code").build();

        assertThatThrownBy(() -> client.createTable(T, codes, byCode)).hasMessageContaining("UUID column code");
        Table table = client.createTable(T, codes);
        assertThatThrownBy(() -> table.updateSpec().addField("code").commit()).hasMessageContaining("UUID column code");
    }
}
