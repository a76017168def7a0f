package dev.firn.dml.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ColumnSpec;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.TableSpec;
import dev.firn.statement.spi.ddl.SourceMap;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The comparison of a spec's columns with a table's. */
class ColumnDiffTest {
    record Order(long id, String sku, Instant placedAt, int units) {}

    private static final TableSpec EMPTY = TableSpec.named("t");
    private static final TableColumn ID = TableColumn.of("ID", SqlType.BIGINT);
    private static final TableColumn SKU =
            new TableColumn("SKU", SqlType.varchar(3), false, Optional.of("'x'"), "kept");

    private static ColumnDiff diff(TableSpec spec, TableColumn... existing) {
        return ColumnDiff.of(List.of(existing), NewColumns.listed(spec, SourceMap.NONE, List.of()), spec);
    }

    @Test
    void aClassOnlyAddsNullableColumnsToATableThatTakesItsRows() {
        TableColumn placedAt = TableColumn.of("placedAt", SqlType.TIMESTAMP_NTZ);

        ColumnDiff diff = diff(EMPTY.columnsOf(Order.class), SKU, placedAt, ID, TableColumn.of("LATER", SqlType.DATE));

        assertThat(diff.changed()).isEmpty();
        assertThat(diff.added()).containsExactly(TableColumn.of("UNITS", SqlType.INT32));
        assertThat(diff.unlisted()).containsExactly("LATER");
    }

    @Test
    void aColumnThatIsGivenBesideAClassIsTakenAtItsWord() {
        ColumnDiff.Change plain = new ColumnDiff.Change(SKU, TableColumn.of("SKU", SqlType.VARCHAR));

        assertThat(diff(EMPTY.columnsOf(Order.class).column("sku", SqlType.VARCHAR), SKU)
                        .changed())
                .containsExactly(plain);
        assertThat(diff(EMPTY.column("sku", SqlType.VARCHAR).columnsOf(Order.class), SKU)
                        .changed())
                .containsExactly(plain);
    }

    @Test
    void aKeyMakesItsColumnsNotNull() {
        assertThat(diff(EMPTY.column("id", SqlType.BIGINT).primaryKey("id"), ID).changed())
                .singleElement()
                .matches(change -> !change.to().nullable());
    }

    @Test
    void columnsAreInOrderIfTheOldOnesKeepTheirsAndNewOnesComeLast() {
        TableSpec id = EMPTY.column("id", SqlType.BIGINT);

        assertThat(diff(id.column("n", SqlType.DATE), SKU, ID).inOrder()).isTrue();
        assertThat(diff(id.column("sku", SqlType.VARCHAR), SKU, ID).inOrder()).isFalse();
        assertThat(diff(EMPTY.column("n", SqlType.DATE).column("id", SqlType.BIGINT), ID)
                        .inOrder())
                .isFalse();
    }

    @Test
    void aColumnIsListedOnce() {
        ColumnSpec id = ColumnSpec.of("id", SqlType.BIGINT);

        assertThatThrownBy(() -> diff(EMPTY.columns(List.of(id, id)), ID)).hasMessageContaining("declared twice");
    }

    @Test
    void theLayoutOfADefaultMattersOnlyInsideQuotes() {
        assertThat(ColumnDefaults.withoutLayout("current_date( ) +  1")).isEqualTo("CURRENT_DATE+1");
        assertThat(ColumnDefaults.withoutLayout("f('it''s \\' a', \"b c\", $$d e$$)"))
                .isEqualTo("F('it''s \\' a',\"b c\",$$d e$$)");
    }
}
