package dev.firn.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.dml.TypedTable;
import dev.firn.dml.Upsert;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class RecordEvolutionTest extends RowsFixture {
    private static final String EVOLVING = "(id INT, old STRING NOT NULL) ENABLE_SCHEMA_EVOLUTION = TRUE";

    private record Order(long id, int units, Instant placedAt) {}

    private static final Order ORDER = new Order(2, 3, Instant.EPOCH);

    private List<String> columns() {
        return session.query("DESCRIBE TABLE t")
                .map(row -> row.text("name") + " " + row.text("type") + " " + row.text("null?"))
                .toList();
    }

    private TypedTable<Order> evolving() {
        TypedTable<Order> table = table(EVOLVING, Order.class);
        session.execute("INSERT INTO t VALUES (1, 'kept')");
        return table;
    }

    @Test
    void aTableGainsTheColumnsOfRecordsAndLetsThemLackOthers() {
        evolving().append(List.of(ORDER));

        assertThat(columns()).allMatch(column -> column.endsWith(" Y")).hasSize(4);
        assertThat(rows("SELECT id, old, units, YEAR(placed_at) FROM t ORDER BY id"))
                .containsExactly("1|kept|NULL|NULL", "2|NULL|3|1970");
    }

    @Test
    void overwritesAndUpsertsEvolveItToo() {
        evolving().overwrite(List.of(ORDER), Expressions.equal("id", 1));
        assertThat(rows("SELECT id, units FROM t")).containsExactly("2|3");

        evolving().batch("b").upsert(List.of(new Order(1, 5, Instant.EPOCH)), Upsert.byKey("id"));
        assertThat(rows("SELECT id, old, units FROM t")).containsExactly("1|kept|5");
        assertThat(columns().get(1)).endsWith(" N");
    }

    @Test
    void icebergsRecordsEvolveItOnce() {
        evolving();
        Schema wider = new Schema(
                Types.NestedField.optional(1, "old", Types.StringType.get()),
                Types.NestedField.required(2, "unitPrice", Types.DoubleType.get()));
        List<Record> records = List.of(GenericRecord.create(wider).copy("old", "x", "unitPrice", 1.5));

        session.table("t").append(records);
        session.table("t").append(records);

        assertThat(columns()).hasSize(3).contains("UNIT_PRICE FLOAT Y");
        assertThat(rows("SELECT SUM(unit_price) FROM t")).containsExactly("3");
    }

    @Test
    void aKeyOfMapsBecomesAColumnWithItsFirstValue() {
        evolving();

        session.table("t")
                .asMaps()
                .append(List.of(
                        Collections.singletonMap("late", null),
                        Collections.singletonMap("never", null),
                        Map.of("id", 4, "late", 1),
                        Map.of("id", 5, "late", 1L << 40, "tags", List.of("a"))));

        assertThat(rows("SELECT * FROM t WHERE id > 1 ORDER BY id"))
                .containsExactly("4|NULL|1|NULL", "5|NULL|1099511627776|[\"a\"]");
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("5");
    }

    @Test
    void aWriteThatFailsOrRollsBackOrIsEmptyLeavesTheColumnsAlone() {
        TypedTable<Order> table = evolving();
        List<String> before = columns();

        table.append(List.of());
        refused(() -> table.append(Arrays.asList(ORDER, null)), ErrorCode.INVALID_ARGUMENT, "Record 2 is null");
        session.execute("BEGIN");
        table.append(List.of(ORDER));
        assertThat(table.scan(Expressions.equal("id", 2))).containsExactly(ORDER);
        session.execute("ROLLBACK");

        assertThat(columns()).isEqualTo(before);
    }

    @Test
    void evolvingNeedsThePrivilegeThatCopyNeeds() {
        evolving();
        session.executeScript("""
                CREATE ROLE loader; CREATE USER ann DEFAULT_ROLE = loader; GRANT ROLE loader TO USER ann;
                GRANT USAGE ON DATABASE main TO ROLE loader; GRANT USAGE ON SCHEMA public TO ROLE loader;
                GRANT INSERT ON TABLE t TO ROLE loader""");
        try (Session ann = lake.session("ann")) {
            TypedTable<Order> table = ann.table("main.public.t").as(Order.class);
            refused(() -> table.append(List.of(ORDER)), ErrorCode.NOT_AUTHORIZED, "EVOLVE SCHEMA");
            assertThat(columns()).hasSize(2);

            session.execute("GRANT EVOLVE SCHEMA ON TABLE t TO ROLE loader");
            assertThat(table.append(List.of(ORDER))).isEqualTo(1);
            refused(table::scan, ErrorCode.NOT_AUTHORIZED, "SELECT");
        }
    }
}
