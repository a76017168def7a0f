package dev.firn.engine.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.changes.ChangeScan;
import dev.firn.engine.internal.changes.InsertedRows;
import dev.firn.engine.internal.read.Magnitudes;
import dev.firn.engine.internal.remote.SharedFiles;
import dev.firn.engine.internal.scan.Pruning;
import dev.firn.engine.internal.scan.SliceReader;
import dev.firn.engine.internal.scan.SliceStatistics;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.internal.table.RowOrigin;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.internal.table.UnreliableBounds;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.scan.FileCounts;
import dev.firn.engine.spi.scan.ScanStatistics;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.scan.VersionedSource.Changes;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanEncoding;
import dev.firn.sql.spi.plan.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/**
 * An Iceberg table at one snapshot, with its current columns. Its fields are those columns, then any hidden ones, then,
 * if asked for, {@link #FILE} and {@link #POSITION}.
 */
public final class TableSource implements VersionedSource {
    /** The first half of a row's address: the number of its data file, which only this source can resolve. */
    public static final Field FILE = RowAddresses.FILE;

    /** The second half of a row's address: its position in the file. */
    public static final Field POSITION = RowAddresses.POSITION;

    private final TableShape shape;
    private final long version;
    private final boolean addressed;
    private final RowAddresses addresses = new RowAddresses();
    private Optional<Expression> readFilter = Optional.empty();

    private TableSource(TableShape shape, long version, boolean addressed) {
        this.shape = shape;
        this.version = version;
        this.addressed = addressed;
    }

    /** Reads a table's current snapshot. */
    public static TableSource of(IcebergTable table) {
        return new TableSource(
                TableShape.of(table, List.of()),
                table.snapshot().map(Snapshot::snapshotId).orElse(EMPTY),
                false);
    }

    /** Returns a source that has these hidden columns too. */
    public TableSource withHidden(List<HiddenColumn> hidden) {
        return new TableSource(TableShape.of(shape.table(), hidden), version, addressed);
    }

    /** On format 3, returns a source with two more hidden columns: the row id and its last updated sequence number. */
    public TableSource withLineage() {
        return new TableSource(shape.withLineage(), version, addressed);
    }

    /**
     * For a managed table, returns a source with two more hidden columns, which identify a row for as long as it
     * exists.
     */
    public TableSource withOrigin() {
        return new TableSource(shape.withOrigin(), version, addressed);
    }

    /** Tells whether the table is a managed one, to which {@link #withOrigin} adds columns. */
    public boolean keepsOrigins() {
        return RowOrigin.isKeptBy(table());
    }

    /** Returns the condition that one of some snapshots inserted a scanned row; true if this source has no origins. */
    public Expr insertedBy(Plan.Scan scan, List<Snapshot> snapshots) {
        return shape.origin().isEmpty()
                ? Exprs.TRUE
                : RowOrigin.insertedBy(scan.output().get(shape.origin().get(0)), table(), snapshots);
    }

    /** Returns the ordinals of what an updated row keeps: its origin and its row id, as far as this source has them. */
    public List<Integer> identity() {
        return Stream.concat(
                        shape.origin().stream(),
                        shape.hasLineage() ? Stream.of(shape.fields().size() - 2) : Stream.empty())
                .toList();
    }

    /** Returns a source that gives each row's address, by which a {@link TableWriter} over it deletes the row. */
    public TableSource withAddresses() {
        return new TableSource(shape, version, true);
    }

    public IcebergTable table() {
        return shape.table();
    }

    @Override
    public String name() {
        return table().name().toString();
    }

    @Override
    public List<Field> fields() {
        List<Field> fields = new ArrayList<>(shape.fields());
        if (addressed) {
            fields.add(FILE);
            fields.add(POSITION);
        }
        return fields;
    }

    @Override
    public int visibleFields() {
        return shape.visible();
    }

    @Override
    public String objectId() {
        return table().owner().id();
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public String identity(int ordinal) {
        return ordinal < shape.stored().size()
                ? ids(shape.stored().get(ordinal)) + " "
                        + PlanEncoding.of(shape.fields().get(ordinal).type())
                : fields().get(ordinal).name();
    }

    /**
     * Lists the ids of a field and its members. A member that is dropped and added again has the same name and type,
     * but other values.
     */
    private static String ids(NestedField field) {
        List<NestedField> parts =
                field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
        return field.fieldId() + parts.stream().map(part -> "," + ids(part)).collect(Collectors.joining());
    }

    @Override
    public Optional<Relation> at(long earlier) {
        return atSnapshot(earlier).map(source -> source);
    }

    /** As {@link #at}, keeping the type. */
    public Optional<TableSource> atSnapshot(long snapshotId) {
        return snapshotId == EMPTY || table().metadata().snapshot(snapshotId) != null
                ? Optional.of(new TableSource(shape, snapshotId, addressed))
                : Optional.empty();
    }

    @Override
    public Optional<Changes> changesSince(long earlier, Workspace workspace) {
        return changesSince(earlier);
    }

    /** As {@link #changesSince(long, Workspace)}. An Iceberg table needs no workspace for it. */
    public Optional<Changes> changesSince(long earlier) {
        if (addressed) {
            throw ErrorCode.INTERNAL.error("Changed rows have no addresses");
        }
        return atSnapshot(earlier).map(unused -> ChangeScan.between(shape, earlier, version));
    }

    @Override
    public Optional<Changes> insertionsSince(long earlier) {
        return atSnapshot(earlier).flatMap(unused -> InsertedRows.between(shape, earlier, version));
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        Expression filter = Pruning.filter(shape, scan);
        return new SliceReader(shape, addresses, workspace).read(files(filter, Magnitudes.wanted(shape, scan)), scan);
    }

    @Override
    public Optional<Plan> share(Plan.Scan scan, Workspace workspace) {
        List<FileSlice> slices = files(Pruning.filter(shape, scan), SharedFiles.measured(shape, scan));
        return SharedFiles.plan(shape, addresses, slices, scan);
    }

    @Override
    public OptionalLong estimatedRows() {
        return Optional.ofNullable(table().metadata().snapshot(version))
                .map(Snapshot::summary)
                .map(summary -> summary.get(SnapshotSummary.TOTAL_RECORDS_PROP))
                .stream()
                .mapToLong(Long::parseLong)
                .findFirst();
    }

    @Override
    public Optional<ScanStatistics> statistics(Plan.Scan scan) {
        return addressed ? Optional.empty() : Optional.of(SliceStatistics.of(shape, version, scan));
    }

    @Override
    public Optional<FileCounts> countFiles(Plan.Scan scan, Workspace workspace) {
        List<FileSlice> kept = files(Pruning.filter(shape, scan));
        return Optional.of(new FileCounts(
                SnapshotFiles.plan(table(), version, Expressions.alwaysTrue(), false)
                        .size(),
                kept.size(),
                kept.stream().mapToLong(slice -> slice.file().fileSizeInBytes()).sum()));
    }

    /** Makes a write through this source conflict with a concurrent change to any row, not only those it scanned. */
    public void dependOnAllRows() {
        readFilter = Optional.of(Expressions.alwaysTrue());
    }

    List<FileSlice> files(Expression filter) {
        return files(filter, List.of());
    }

    List<FileSlice> files(Expression filter, List<String> measured) {
        readFilter = Optional.of(Expressions.or(readFilter.orElse(Expressions.alwaysFalse()), filter));
        return SnapshotFiles.plan(table(), version, filter, measured);
    }

    TableShape shape() {
        return shape;
    }

    RowAddresses addresses() {
        return addresses;
    }

    /** Returns a filter that covers every row that this source has been asked for; nothing if it was never read. */
    Optional<Expression> readFilter() {
        return readFilter.map(filter -> UnreliableBounds.allowedFor(filter, table().metadata()));
    }
}
