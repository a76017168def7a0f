package dev.firn.engine.internal.changes;

import dev.firn.api.Field;
import dev.firn.api.spi.Lists;
import dev.firn.engine.internal.remote.SharedFiles;
import dev.firn.engine.internal.scan.Pruning;
import dev.firn.engine.internal.scan.SliceReader;
import dev.firn.engine.internal.scan.SliceStatistics;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.ScanStatistics;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/**
 * The rows that were added to a table, or those that were removed from it: the rows of some file slices, and those of
 * some more which are not also in the other side's.
 */
final class ChangedRows implements ScanSource {
    private final TableShape shape;
    private final long version;
    private final List<List<FileSlice>> parts;
    private final List<List<FileSlice>> moved;
    private final List<List<FileSlice>> less;

    /** Takes the id of the snapshot that holds the rows. Rows of {@code less} cancel only those of {@code moved}. */
    ChangedRows(
            TableShape shape,
            long version,
            List<List<FileSlice>> parts,
            List<List<FileSlice>> moved,
            List<List<FileSlice>> less) {
        this.version = version;
        this.shape = shape;
        this.parts = parts;
        this.moved = moved;
        this.less = less;
    }

    @Override
    public String name() {
        return "changes of " + shape.table().name();
    }

    @Override
    public List<Field> fields() {
        return shape.fields();
    }

    @Override
    public int visibleFields() {
        return shape.visible();
    }

    @Override
    public OptionalLong estimatedRows() {
        return OptionalLong.of(slices().mapToLong(FileSlice::estimatedRows).sum());
    }

    @Override
    public Optional<ScanStatistics> statistics(Plan.Scan scan) {
        Predicate<DataFile> wanted = wanted(scan);
        List<FileSlice> slices =
                slices().filter(slice -> wanted.test(slice.file())).toList();
        return Optional.of(SliceStatistics.of(shape, slices, scan));
    }

    private Stream<FileSlice> slices() {
        return Stream.concat(parts.stream(), moved.stream()).flatMap(List::stream);
    }

    private Predicate<DataFile> wanted(Plan.Scan scan) {
        return Pruning.mightMatch(shape.table().metadataAt(version), Pruning.filter(shape, scan));
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        return read(
                        scan,
                        (part, columns) ->
                                Optional.of(new SliceReader(shape, new RowAddresses(), workspace).read(part, columns)))
                .orElseThrow();
    }

    @Override
    public Optional<Plan> share(Plan.Scan scan, Workspace workspace) {
        return read(scan, (part, columns) -> SharedFiles.plan(shape, new RowAddresses(), part, columns));
    }

    private Optional<Plan> read(Plan.Scan scan, PartReader reader) {
        // Rows that cancel each other are equal, so both pass the scan's conditions or both fail them.
        Predicate<DataFile> wanted = wanted(scan);
        if (moved.isEmpty() || less.isEmpty()) {
            return read(Lists.concat(parts, moved), wanted, scan, reader);
        }
        // Cancelling by the scan's columns alone would make the rows depend on which columns are read.
        return read(moved, wanted, Plan.Scan.of(this), reader)
                .flatMap(all -> read(less, wanted, Plan.Scan.of(this), reader).map(gone -> Plans.exceptAll(all, gone)))
                .map(kept -> Plans.selectAt(kept, scan.ordinals()))
                .flatMap(kept -> read(parts, wanted, scan, reader)
                        .map(certain -> Plans.unionAll(List.of(Plans.renamed(certain), kept), scan.output())));
    }

    private static Optional<Plan> read(
            List<List<FileSlice>> slices, Predicate<DataFile> wanted, Plan.Scan scan, PartReader reader) {
        List<Plan> plans = slices.stream()
                .map(part ->
                        part.stream().filter(slice -> wanted.test(slice.file())).toList())
                .flatMap(part -> reader.read(part, scan).stream())
                .map(Plans::renamed)
                .toList();
        return plans.size() == slices.size() ? Optional.of(Plans.unionAll(plans, scan.output())) : Optional.empty();
    }

    private interface PartReader {
        Optional<Plan> read(List<FileSlice> part, Plan.Scan scan);
    }
}
