package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileRewriterTest extends TableFixture {
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aRewriteKeepsHiddenColumnsThatItWasNotToldOf(int version) throws IOException {
        kind = ObjectKind.relation("DYNAMIC TABLE", Kinds.Table.class);
        create(TableLayout.DEFAULT.withFormatVersion(version), TableColumn.of("N", SqlType.BIGINT));
        hidden = List.of(
                new HiddenColumn(0, "SUM", SqlType.decimal(38, 2)), new HiddenColumn(2, "KEY", SqlType.VARCHAR));
        insert(List.of(row(1L, new BigDecimal("1.25"), "a"), row(2L, new BigDecimal("2.50"), "b")));
        insert(List.of(row(3L, null, "c")));
        delete(n -> Exprs.equal(n, Exprs.of(2)));
        List<String> before = rows(source());

        compact();

        assertThat(rows(source())).hasSize(2).isEqualTo(before);
        assertThat(table().snapshot().orElseThrow().summary())
                .containsEntry("total-data-files", "1")
                .containsEntry("total-delete-files", "0");
    }

    @Test
    void aPlainTableShedsTheStateThatItGotAsAClone() throws IOException {
        create(TableLayout.DEFAULT, TableColumn.of("N", SqlType.BIGINT));
        hidden = List.of(new HiddenColumn(0, "KEY", SqlType.VARCHAR));
        insert(List.of(row(1L, "a")));

        compact();

        assertThat(rows(source())).containsExactly("1|NULL");
    }

    @Test
    void rowsKeepTheirLineageThroughTwoRewrites() throws IOException {
        create(TableLayout.DEFAULT.withFormatVersion(3), TableColumn.of("N", SqlType.BIGINT));
        insertValues(10L, 11L);
        insertValues(12L);
        delete(n -> Exprs.equal(n, Exprs.of(10)));

        compact();
        compact();

        assertThat(workspace.query(Plan.Scan.of(source().withLineage())).toList())
                .extracting(Row::values)
                .containsExactlyInAnyOrder(row(11L, 1L, 1L), row(12L, 2L, 2L));
    }

    private void compact() throws IOException {
        List<FileScanTask> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = table().iceberg().newScan().planFiles()) {
            tasks.forEach(files::add);
        }
        FileRewriter.Rewrite done = new FileRewriter(table(), workspace).rewrite(files);
        alter(table -> {
            RewriteFiles rewrite = table.newRewrite()
                    .validateFromSnapshot(table.currentSnapshot().snapshotId());
            done.removedData().forEach(rewrite::deleteFile);
            done.removedDeletes().forEach(rewrite::deleteFile);
            done.addedData().forEach(rewrite::addFile);
            rewrite.commit();
        });
    }
}
