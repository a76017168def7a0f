package dev.firn.engine.spi.table;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.schema.Backfill;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.parquet.FooterCache;
import dev.firn.engine.internal.read.ContentFiles;
import dev.firn.engine.internal.scan.SliceReader;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.scan.UuidDeletes;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.internal.table.RowOrigin;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.internal.write.DataFileWriter;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.volume.spi.Uploads;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * Copies the live rows of data files into new ones, laid out by the table's current schema, partitioning, sort order and
 * file size. The rows keep their origin or a dynamic table's hidden columns and, on format 3, their lineage. It stages nothing.
 */
public final class FileRewriter {
    private final IcebergTable table;
    private final Workspace workspace;

    /**
     * New data files that hold the same live rows as the removed ones did.
     *
     * @param removedDeletes the delete files that pointed into the removed data files and into no other
     */
    public record Rewrite(List<DataFile> removedData, List<DeleteFile> removedDeletes, List<DataFile> addedData) {}

    public FileRewriter(IcebergTable table, Workspace workspace) {
        this.table = table;
        this.workspace = workspace;
    }

    /** Rewrites whole files of the table's current snapshot, as Iceberg's planning gives them. */
    public Rewrite rewrite(List<FileScanTask> files) {
        List<FileSlice> slices = files.stream()
                .map(task -> new FileSlice(task.file(), task.deletes(), List.of()))
                .sorted(SnapshotFiles.WRITE_ORDER)
                .toList();
        return rewritten(UuidDeletes.restore(table, table.version(), slices));
    }

    /** Returns the change that rewrites the files that pass a test. It is empty if none does. */
    public FileChange rewriteAll(Predicate<DataFile> wanted) {
        Expression all = Expressions.alwaysTrue();
        Rewrite done = rewritten(TableSource.of(table).files(all).stream()
                .filter(slice -> wanted.test(slice.file()))
                .toList());
        return new FileChange(
                done.addedData(),
                done.removedData(),
                List.of(),
                done.removedDeletes(),
                List.of(),
                Optional.of(all),
                Map.of());
    }

    /**
     * After a table is restored or cloned from an old snapshot, rewrites its files if other engines would misread them
     * under the current schema.
     */
    public static void catchUp(IcebergTable table, Transaction transaction, Workspace workspace) {
        if (Backfill.isPending(table.metadata())) {
            FileChange rewrite = new FileRewriter(table, workspace).rewriteAll(file -> true);
            if (!rewrite.isEmpty()) {
                transaction.tables().change(table, rewrite);
            }
        }
    }

    private Rewrite rewritten(List<FileSlice> files) {
        List<DataFile> added = copy(files, new RowAddresses(), UnaryOperator.identity());
        Deletion removed = Deletion.ofFiles(files);
        return new Rewrite(removed.removedData(), removed.removedDeletes(), added);
    }

    /**
     * Copies the files' live rows, except those at some addresses. The last argument has numbered the files of those
     * addresses.
     */
    List<DataFile> copyWithout(List<FileSlice> files, Plan addresses, RowAddresses book) {
        return copy(files, book, rows -> {
            int file = rows.output().size() - 2;
            Expr same = Exprs.and(
                    Exprs.equal(
                            rows.output().get(file).reference(),
                            addresses.output().get(0).reference()),
                    Exprs.equal(
                            rows.output().get(file + 1).reference(),
                            addresses.output().get(1).reference()));
            return new Plan.Join(Plan.JoinKind.ANTI, rows, addresses, same);
        });
    }

    /**
     * Copies live rows through a change, which takes and returns whole rows that are each followed by their address.
     */
    private List<DataFile> copy(List<FileSlice> files, RowAddresses book, UnaryOperator<Plan> change) {
        if (files.isEmpty()) {
            return List.of();
        }
        TableSource source = TableSource.of(table)
                .withHidden(hiddenColumns(files))
                .withOrigin()
                .withLineage()
                .withAddresses();
        TableShape shape = source.shape();
        Plan rows = change.apply(new SliceReader(shape, book, workspace).read(files, Plan.Scan.of(source)));
        try (Uploads uploads = table.volume().uploads()) {
            List<DataFile> copies = new DataFileWriter(shape, workspace, uploads)
                    .write(
                            Plans.select(
                                    rows,
                                    rows.output().subList(0, shape.fields().size())),
                            List.of());
            uploads.finish();
            return copies;
        }
    }

    /** Tells whether every hidden column in the table's files that has the index of a wanted one also has its type. */
    public boolean agreesWith(List<HiddenColumn> wanted) {
        return wanted.isEmpty()
                || hiddenColumns(TableSource.of(table).files(Expressions.alwaysTrue())).stream()
                        .filter(found -> found.index() < wanted.size())
                        .allMatch(found ->
                                found.stored().equals(wanted.get(found.index()).stored()));
    }

    /** No metadata lists hidden columns, so the files' own schemas say which there are. */
    private List<HiddenColumn> hiddenColumns(List<FileSlice> files) {
        if (RowOrigin.isKeptBy(table)) {
            // Any hidden columns in a managed table's files are left over from a dynamic table that it was cloned from.
            return List.of();
        }
        List<DataFile> parquet = files.stream()
                .map(FileSlice::file)
                .filter(file -> file.format() == FileFormat.PARQUET)
                .toList();
        List<Path> paths = ContentFiles.fetch(table, workspace, parquet).paths();
        Map<Integer, HiddenColumn> found = new TreeMap<>();
        for (int i = 0; i < paths.size(); i++) {
            for (Type column :
                    FooterCache.schema(parquet.get(i).location(), paths.get(i)).getFields()) {
                if (column.getId() != null
                        && HiddenColumn.isFirns(column.getId().intValue())) {
                    found.computeIfAbsent(
                            column.getId().intValue(),
                            id -> HiddenColumn.of(ParquetSchemaUtil.convert(new MessageType("file", column))
                                    .findField(id)));
                }
            }
        }
        return List.copyOf(found.values());
    }
}
