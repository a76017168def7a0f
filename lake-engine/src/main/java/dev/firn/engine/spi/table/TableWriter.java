package dev.firn.engine.spi.table;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.ancestry.DeletedKeyTables;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.remote.RemoteWorkspace;
import dev.firn.engine.internal.scan.Pruning;
import dev.firn.engine.internal.scan.SliceReader;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowLineage;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.internal.write.DataFileWriter;
import dev.firn.engine.internal.write.RemoteWriter;
import dev.firn.engine.spi.parquet.ParquetLayout.Order;
import dev.firn.engine.spi.scan.ScanSources;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.volume.spi.Uploads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
    private final Workspace chosen;
    private final Uploads uploads;
    private final List<DataFile> added = new ArrayList<>();
    private Deletion deletion = Deletion.NONE;
    private boolean replacesAll;

    /** Starts a snapshot whose new files have the target's columns and its hidden columns. */
    public TableWriter(TableSource target, Transaction transaction, Workspace workspace) {
        transaction.tables().checkWritable(target.table());
        this.target = target;
        this.transaction = transaction;
        this.workspace = workspace.embedded();
        this.chosen = workspace;
        this.uploads = workspace.hold(target.table().volume().uploads());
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
        return write(target.shape().withoutIdentity(), rows, order);
    }

    /**
     * Adds the new versions of rows, which keep their identity, and returns how many.
     *
     * @param rows as for {@link #insert(Plan)}; then the target's {@linkplain TableSource#identity() identity}, which is NULL for a new row
     */
    public long update(Plan rows) {
        // A NULL sequence number is inherited from the snapshot.
        List<Assignment> updatedNow = target.shape().hasLineage()
                ? List.of(Assignment.of(RowLineage.LAST_UPDATED.name(), Exprs.nullOf(SqlType.BIGINT)))
                : List.of();
        return write(target.shape(), Plans.extend(rows, updatedNow), List.of());
    }

    private long write(TableShape shape, Plan rows, List<Order> order) {
        DataFileWriter embedded = new DataFileWriter(shape, workspace, uploads);
        List<DataFile> files = chosen instanceof RemoteWorkspace remote && remote.takes(rows)
                ? new RemoteWriter(shape, remote).write(rows, order, embedded)
                : embedded.write(rows, order);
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
        // If a cluster finds the rows, only their addresses come to this process.
        Plan fetched = chosen instanceof RemoteWorkspace remote && remote.takes(addresses)
                ? remote.materialize(addresses).scan()
                : addresses;
        deletion = new DeleteWriter(target, workspace, uploads, !(chosen instanceof RemoteWorkspace)).write(fetched);
        return deletion.rows();
    }

    /**
     * Deletes the rows of a scan of the target source for which a condition holds, and returns how many. A file that
     * metadata shows to hold no other rows is dropped unread.
     */
    public long deleteWhere(Plan.Scan scan, Expr condition) {
        checkNoDeletion();
        List<Expr> terms = Exprs.conjuncts(condition);
        List<Expr> plain = terms.stream()
                .filter(term -> !Exprs.hasSubquery(term) && Exprs.determinism(term) != Operation.Determinism.VOLATILE)
                .toList();
        Plan.Scan settled = ScanSources.settled(scan.withPruning(plain), workspace);
        Predicate<DataFile> covered =
                settled.pruning().size() == terms.size() ? Pruning.allMatch(target.shape(), settled) : file -> false;
        List<String> measured = Exprs.columns(Exprs.and(plain)).stream()
                .map(column -> target.shape()
                        .stored()
                        .get(scan.output().indexOf(column))
                        .name())
                .toList();
        List<FileSlice> whole = new ArrayList<>();
        List<FileSlice> rest = new ArrayList<>();
        for (FileSlice slice : target.files(Pruning.filter(target.shape(), settled), measured)) {
            (slice.liveRows().isPresent() && covered.test(slice.file()) ? whole : rest).add(slice);
        }
        if (!rest.isEmpty()) {
            Plan rows = new SliceReader(target.shape(), target.addresses(), workspace).read(rest, scan);
            int file = target.shape().fields().size();
            delete(Plans.select(Plans.filter(rows, condition), scan.output().subList(file, file + 2)));
        }
        deletion = deletion.andFiles(whole);
        return deletion.rows()
                + whole.stream()
                        .mapToLong(slice -> slice.liveRows().orElseThrow())
                        .sum();
    }

    /** Deletes every row of the target source, without reading a data file, and forgets the keys that upserts deleted. */
    public void deleteAll() {
        checkNoDeletion();
        deletion = Deletion.ofWhole(target.files(Expressions.alwaysTrue()));
        replacesAll = true;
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
        FileChange change = change(summary);
        workspace.cancellation().check();
        IcebergTable table =
                change.isEmpty() ? target.table() : transaction.tables().change(target.table(), change, uploads);
        if (replacesAll) {
            DeletedKeyTables.of(transaction).clear(table.owner());
        }
        return table;
    }

    /** As {@link #stage()}, but makes a snapshot even if no row changed. */
    public IcebergTable stageEvenIfEmpty() {
        return transaction.tables().change(target.table(), change(Map.of()), uploads);
    }

    /** Stages nothing, but makes the commit conflict with concurrent changes to the rows scanned. */
    public void requireUnchanged() {
        transaction.tables().requireSurvival(target.table(), change(Map.of()));
    }

    private FileChange change(Map<String, String> summary) {
        return new FileChange(
                Lists.concat(deletion.addedData(), added),
                deletion.removedData(),
                deletion.addedDeletes(),
                deletion.removedDeletes(),
                deletion.deletedFrom(),
                target.readFilter(),
                summary);
    }
}
