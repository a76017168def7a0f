package dev.firn.engine.internal.table;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;

/**
 * Format 3's row id and last updated sequence number, as two hidden columns. Where a file holds no value, a row inherits
 * it from the file's manifest entry.
 */
public final class RowLineage {
    static final HiddenColumn ROW_ID = HiddenColumn.of(MetadataColumns.ROW_ID);
    public static final HiddenColumn LAST_UPDATED = HiddenColumn.of(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);
    static final List<HiddenColumn> COLUMNS = List.of(ROW_ID, LAST_UPDATED);

    private static final Operation PLUS = Operation.embedded("ROW_ID", "(#1 + #2)");
    private static final List<Field> INHERITED = List.of(ParquetFiles.FILE_INDEX, ROW_ID.field(), LAST_UPDATED.field());

    private RowLineage() {}

    /**
     * Appends each row's id and last updated sequence number, as the last two columns.
     *
     * @param address the row's index among the files, and its position
     * @param stored the two values as the files hold them
     */
    public static Plan append(
            Plan rows,
            List<Column> address,
            List<Expr> stored,
            List<FileSlice> files,
            IcebergTable table,
            Workspace workspace) {
        long nextRowId = table.committedMetadata().nextRowId();
        Plan byFile = workspace
                .load(
                        INHERITED,
                        IntStream.range(0, files.size())
                                .mapToObj(i -> inherited(i, files.get(i).file(), nextRowId))
                                .iterator())
                .scan();
        List<Expr.Reference> file =
                byFile.output().stream().map(Column::reference).toList();
        Expr rowId =
                Exprs.call(PLUS, SqlType.BIGINT, file.get(1), address.get(1).reference());
        return Plans.extend(
                new Plan.Join(
                        Plan.JoinKind.INNER,
                        rows,
                        byFile,
                        Exprs.equal(address.get(0).reference(), file.get(0))),
                List.of(
                        Assignment.of(ROW_ID.name(), orElse(stored.get(0), rowId)),
                        Assignment.of(LAST_UPDATED.name(), orElse(stored.get(1), file.get(2)))));
    }

    /**
     * Returns what the rows of a file inherit. Row ids that were assigned inside the open transaction are assigned
     * again if another commit lands first, and would then belong to other rows. So they are never copied: such a row
     * inherits its id from the file that it ends up in.
     */
    private static Row inherited(long index, DataFile file, long nextRowId) {
        boolean settled = file.firstRowId() != null && file.firstRowId() < nextRowId;
        return new Row(
                INHERITED,
                settled
                        ? Arrays.asList(index, file.firstRowId(), file.dataSequenceNumber())
                        : Arrays.asList(index, null, null));
    }

    private static Expr orElse(Expr stored, Expr inherited) {
        return Exprs.when(new Expr.IsNull(stored), inherited, stored);
    }
}
