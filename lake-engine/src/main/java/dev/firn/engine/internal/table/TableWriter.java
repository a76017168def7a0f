package dev.firn.engine.internal.table;

import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.table.FileChange;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.engine.internal.warehouse.ParquetLayout.Order;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;

/**
 * Makes one snapshot of a table: it writes the files for rows to add and to delete, then stages them in a transaction.
 * If it deletes, or the target source was scanned, the commit conflicts with concurrent changes to the rows scanned.
 */
public final class TableWriter {
    private final TableSource target;
    private final Transaction transaction;
    private final Workspace workspace;
    private final List<DataFile> added = new ArrayList<>();
    private Deletion deletion = Deletion.NONE;

    /** Writes the target's columns and its hidden columns. */
    public TableWriter(TableSource target, Transaction transaction, Workspace workspace) {
        transaction.tables().checkWritable(target.table());
        this.target = target;
        this.transaction = transaction;
        this.workspace = workspace;
    }

    /**
     * Adds rows, in the table's own sort order, and returns how many.
     *
     * @param rows the table's columns, then the hidden ones, each already converted to its type
     */
    public long insert(Plan rows) {
        return insert(rows, List.of());
    }

    /** As {@link #insert(Plan)}; if the table has no sort order, each file is sorted by the columns at these indexes. */
    public long insert(Plan rows, List<Integer> sortedBy) {
        List<Order> order =
                sortedBy.stream().map(column -> new Order(column, false, true)).toList();
        List<DataFile> files = new DataFileWriter(target.shape(), workspace).write(rows, order);
        added.addAll(files);
        return files.stream().mapToLong(DataFile::recordCount).sum();
    }

    /**
     * Deletes rows, and returns how many. A writer deletes once.
     *
     * @param addresses two columns, {@link TableSource#FILE} and {@link TableSource#POSITION}, that came from scans of
     *     the target source itself; an address may repeat
     */
    public long delete(Plan addresses) {
        checkNoDeletion();
        deletion = new DeleteWriter(target, workspace).write(addresses);
        return deletion.rows();
    }

    /** Deletes every row of the target source, without reading a data file. */
    public void deleteAll() {
        checkNoDeletion();
        deletion = Deletion.ofWhole(target.files(Expressions.alwaysTrue()));
    }

    private void checkNoDeletion() {
        if (!deletion.equals(Deletion.NONE)) {
            throw new IllegalStateException("This writer has deleted already");
        }
    }

    /** Stages the snapshot, or none if no row changed, and returns the table as the transaction now sees it. */
    public IcebergTable stage() {
        return stage(Map.of());
    }

    /** As {@link #stage()}, with extra entries for the snapshot's summary. */
    public IcebergTable stage(Map<String, String> summary) {
        FileChange change = new FileChange(
                List.copyOf(added),
                deletion.removedData(),
                deletion.addedDeletes(),
                deletion.removedDeletes(),
                deletion.deletedFrom(),
                target.readFilter(),
                summary);
        workspace.cancellation().check();
        return change.isEmpty() ? target.table() : transaction.tables().change(target.table(), change);
    }
}
