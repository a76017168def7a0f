package dev.firn.engine.internal.table;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;

/**
 * A row's identity in a managed table: the data file that it was inserted into, and its position there. A write that
 * updates or moves a row stores the two in hidden columns; a row without them is still where it was inserted. Unlike
 * format 3's row ids, they are known before the commit, and survive an upgrade from format 2.
 */
public final class RowOrigin {
    /**
     * Higher than the index of any dynamic table's hidden column, because a clone may share a dynamic table's files.
     */
    private static final int FIRST_INDEX = 1_000_000;

    static final HiddenColumn FILE = new HiddenColumn(FIRST_INDEX, "ORIGIN_FILE", SqlType.BIGINT);
    static final HiddenColumn POSITION = new HiddenColumn(FIRST_INDEX + 1, "ORIGIN_POSITION", SqlType.BIGINT);
    static final List<HiddenColumn> COLUMNS = List.of(FILE, POSITION);

    private static final List<Field> DIGESTS = List.of(ParquetFiles.FILE_INDEX, FILE.field());

    private RowOrigin() {}

    public static boolean isKeptBy(IcebergTable table) {
        return table.owner().is(Kinds.TABLE) && table.origin().isEmpty();
    }

    /**
     * Appends each row's origin, as the last two columns.
     *
     * @param address the row's index among the files, and its position
     * @param stored the two values as the files hold them
     */
    public static Plan append(
            Plan rows, List<Column> address, List<Expr> stored, List<FileSlice> files, Workspace workspace) {
        Plan joined = rows;
        Expr file = Exprs.of(digest(files.get(0)));
        if (files.size() > 1) {
            Plan byFile = workspace
                    .load(
                            DIGESTS,
                            IntStream.range(0, files.size())
                                    .mapToObj(i -> new Row(DIGESTS, List.of((long) i, digest(files.get(i)))))
                                    .iterator())
                    .scan();
            joined = new Plan.Join(
                    Plan.JoinKind.INNER,
                    rows,
                    byFile,
                    Exprs.equal(
                            address.get(0).reference(), byFile.output().get(0).reference()));
            file = byFile.output().get(1).reference();
        }
        Expr unmoved = new Expr.IsNull(stored.get(0));
        return Plans.extend(
                joined,
                List.of(
                        Assignment.of(FILE.name(), Exprs.when(unmoved, file, stored.get(0))),
                        Assignment.of(
                                POSITION.name(),
                                Exprs.when(unmoved, address.get(1).reference(), stored.get(1)))));
    }

    /** Returns the condition that a row, given its {@link #FILE}, was inserted by one of some snapshots. */
    public static Expr insertedBy(Column file, IcebergTable table, List<Snapshot> snapshots) {
        List<Expr> digests = new ArrayList<>();
        for (Snapshot snapshot : snapshots) {
            FileSlice.addedBy(snapshot, table).forEach(added -> digests.add(Exprs.of(digest(added))));
        }
        return digests.isEmpty() ? Exprs.FALSE : new Expr.In(file.reference(), digests);
    }

    private static long digest(FileSlice file) {
        UUID hash = UUID.nameUUIDFromBytes(file.location().getBytes(StandardCharsets.UTF_8));
        return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
    }
}
