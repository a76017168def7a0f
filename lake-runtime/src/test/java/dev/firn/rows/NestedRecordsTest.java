package dev.firn.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.JavaColumns;
import dev.firn.dml.TypedTable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedRecordsTest extends RowsFixture {
    private record Item(String sku, int unitCount, Optional<LocalDate> due) {}

    private record Pair<A, B>(A left, B right) {}

    private record Cart(
            List<Item> items,
            Set<DayOfWeek> days,
            int[][] grid,
            Map<Long, Item> byId,
            Pair<String, List<Double>> pair) {}

    private record Node(String name, List<Node> children) {}

    private static final Item ITEM = new Item("a\"b", 2, Optional.of(LocalDate.of(2026, 1, 2)));
    private static final List<Cart> CARTS = List.of(
            new Cart(
                    Arrays.asList(ITEM, null, new Item(null, 0, Optional.empty())),
                    EnumSet.of(DayOfWeek.MONDAY),
                    new int[][] {{1, 2}, {}},
                    Map.of(7L, ITEM),
                    new Pair<>("x", List.of(0.1, 1e300))),
            new Cart(List.of(), Set.of(), null, Map.of(), null));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(items VARIANT, days VARIANT, grid VARIANT, by_id VARIANT, pair VARIANT) ICEBERG_VERSION = 3",
                "(items ARRAY, days ARRAY, grid ARRAY, by_id OBJECT, pair OBJECT)",
                """
                (items ARRAY(OBJECT(SKU STRING, unit_count INT, due DATE, extra INT)), days ARRAY(STRING),
                 grid ARRAY(ARRAY(INT)), by_id MAP(INT, OBJECT(sku STRING, unitCount INT, due DATE)),
                 pair OBJECT("left" STRING, "right" ARRAY(FLOAT)))"""
            })
    void nestedValuesComeBackFromAnyColumnThatCanHoldThem(String columns) {
        TypedTable<Cart> table = table(columns, Cart.class);
        table.append(CARTS);

        assertThat(table.scan().toList()).usingRecursiveComparison().isEqualTo(CARTS);
        assertThat(rows("SELECT grid[0][1]::INT FROM t WHERE grid IS NOT NULL")).containsExactly("2");
    }

    @Test
    void aClassGivesStructuredColumnsUnlessItsValuesHaveNoFixedShape() {
        record Loose(Object any, Map<String, Object> attributes, List<Object> mixed, Node tree, long userID) {}

        assertThat(JavaColumns.of(Cart.class))
                .extracting(column -> column.name() + " " + column.type().kind())
                .containsExactly("ITEMS LIST", "DAYS LIST", "GRID LIST", "BY_ID MAP", "PAIR STRUCT");
        assertThat(JavaColumns.of(Loose.class))
                .extracting(column -> column.name() + " " + column.type() + " " + column.nullable())
                .containsExactly(
                        "ANY VARIANT true",
                        "ATTRIBUTES OBJECT true",
                        "MIXED ARRAY true",
                        "TREE OBJECT true",
                        "USER_ID NUMBER(19,0) false");
    }

    @Test
    void aClassMayContainItselfButAValueMayNot() {
        TypedTable<Node> table = table(Node.class);
        Node tree = new Node("a", List.of(new Node("b", List.of(new Node("c", List.of())))));
        Node loop = new Node("loop", new ArrayList<>());
        loop.children().add(loop);

        table.append(List.of(tree));

        assertThat(table.scan()).containsExactly(tree);
        refused(() -> table.append(List.of(loop)), ErrorCode.LIMIT_EXCEEDED, "contains itself", "record 1");
    }

    @Test
    void documentsMayLackKeysAndHaveOthers() {
        record Event(String kind, BigDecimal amount, Optional<Integer> count) {}

        assertThat(session.query("""
                        SELECT PARSE_JSON(column1)
                        FROM VALUES ('[{"kind": "a", "other": 1}, {"amount": 12345678901234567890.12, "COUNT": 2}]')""").toList().get(0).getList(0, Event.class))
                .containsExactly(
                        new Event("a", null, Optional.empty()),
                        new Event(null, new BigDecimal("12345678901234567890.12"), Optional.of(2)));
    }

    @Test
    void anErrorInsideAValueGivesItsPath() {
        record Items(List<Item> items) {}
        record Tags(Set<String> items) {}
        String query = "SELECT PARSE_JSON(?) AS items";

        refused(
                () -> session.query(query, "[{unitCount: 1}, {unitCount: 1.5}]")
                        .as(Items.class)
                        .toList(),
                ErrorCode.OUT_OF_RANGE,
                "The number 1.5 does not fit the type int, in Item.unitCount from member \"unitCount\", in element 1,"
                        + " in Items.items from column ITEMS, in row 1");
        refused(
                () -> session.query(query, "[{}]").as(Items.class).toList(),
                ErrorCode.NULL_NOT_ALLOWED,
                "Item.unitCount");
        refused(() -> session.query(query, "{}").as(Items.class).toList(), ErrorCode.INVALID_CAST, "An object");
        refused(() -> session.query(query, "['a', 'a']").as(Tags.class).toList(), ErrorCode.INVALID_CAST, "repeats");
        refused(
                () -> session.query("SELECT []::ARRAY(OBJECT(sku STRING)) AS items")
                        .as(Items.class),
                ErrorCode.COLUMN_NOT_FOUND,
                "Item.unitCount matches no member");
    }
}
