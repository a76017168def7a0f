package dev.firn.engine.internal.scan;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.engine.internal.deletes.DeletedPositions;
import dev.firn.engine.internal.pages.KeySearch;
import dev.firn.engine.internal.pages.PagedFile;
import dev.firn.engine.internal.pages.PickedRows;
import dev.firn.engine.internal.pages.SoughtKeys;
import dev.firn.engine.internal.pages.Workers;
import dev.firn.engine.internal.read.FileGroup;
import dev.firn.engine.internal.read.FileGroup.Member;
import dev.firn.engine.internal.read.ParquetGroup;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the few rows that a scan wants from a group of files into a scratch file, so that DuckDB need not pass over the
 * files. The rows are those that deletes name, or those that may hold the scan's keys. Files that do not lend themselves
 * to it, or of which many rows are wanted, are left to DuckDB.
 */
final class RowPicker {
    private static final Logger LOG = LoggerFactory.getLogger(RowPicker.class);

    /** DuckDB scans fewer rows than this as fast as they are searched. */
    private static final long FEWEST_SEARCHED = 20_000;

    private final TableShape shape;
    private final Workspace workspace;
    private final List<FileSlice> slices;
    private final List<SoughtKeys> keys;

    /**
     * A group in two parts. Files that hold no wanted row are in neither.
     *
     * @param picked gives only rows of its slices, so their deletes need not be applied
     * @param rowsRead about how many rows were in the pages that picking read
     */
    record Split(Optional<FileGroup> picked, long rowsRead, Optional<FileGroup> rest) {}

    RowPicker(TableShape shape, Plan.Scan scan, List<FileSlice> slices, Workspace workspace) {
        this.shape = shape;
        this.workspace = workspace;
        this.slices = slices;
        long rows =
                slices.stream().mapToLong(slice -> slice.file().recordCount()).sum();
        this.keys = rows < FEWEST_SEARCHED ? List.of() : Pruning.keys(shape, scan);
    }

    Split split(FileGroup files, List<FileGroup.Wanted> fields) {
        Split whole = new Split(Optional.empty(), 0, Optional.of(files));
        if (!(files instanceof ParquetGroup group)) {
            return whole;
        }
        List<Member> eligible = group.members().stream()
                .filter(member -> mayWantFew(slice(member)))
                .filter(member -> FileNames.isOwnData(member.file().location()))
                .filter(member -> DeletedPositions.mayRead(slice(member)))
                .toList();
        try {
            Optional<Map<Integer, String>> columns = eligible.isEmpty() ? Optional.empty() : group.fetchFlat(fields);
            return columns.isEmpty() ? whole : split(group, eligible, columns.get());
        } catch (FirnException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // If a file is damaged, DuckDB's scan says so.
            LOG.debug(
                    "Rows of {} are scanned, as they cannot be picked",
                    shape.table().name(),
                    e);
            return whole;
        }
    }

    private boolean mayWantFew(FileSlice slice) {
        return slice.within().isEmpty()
                ? !keys.isEmpty()
                : slice.estimatedRows() <= PickedRows.mostOf(slice.file().recordCount());
    }

    private Split split(ParquetGroup group, List<Member> eligible, Map<Integer, String> columns) throws IOException {
        DeletedPositions deletes = new DeletedPositions(
                shape.table(), workspace, eligible.stream().map(this::slice).toList());
        List<String> names = List.copyOf(columns.values());
        List<Member> picked = new ArrayList<>();
        Set<Member> rest = new LinkedHashSet<>(group.members());
        List<PickedRows.Pick> picks = new ArrayList<>();
        long room = PickedRows.MOST_ROWS;
        for (int i = 0; i < eligible.size() && room > 0; i++) {
            workspace.cancellation().check();
            Member member = eligible.get(i);
            PagedFile file = PagedFile.of(member.file().location(), member.path());
            Optional<long[]> positions =
                    file.reads(names) ? positions(slice(member), file, columns, deletes) : Optional.empty();
            if (positions.isPresent()) {
                rest.remove(member);
                room -= positions.get().length;
                if (positions.get().length > 0) {
                    picked.add(member);
                    picks.add(new PickedRows.Pick(
                            file, positions.get(), !slice(member).within().isEmpty()));
                }
            }
        }
        Optional<FileGroup> scanned = rest.isEmpty() ? Optional.empty() : Optional.of(group.only(List.copyOf(rest)));
        if (picks.isEmpty()) {
            return new Split(Optional.empty(), 0, scanned);
        }
        Path rows = workspace.scratchFolder().resolve("picked.parquet");
        PickedRows.write(picks, names, rows, Workers.of(workspace));
        long read = picks.stream().mapToLong(PickedRows.Pick::rowsRead).sum();
        return new Split(Optional.of(group.pickedInto(rows, picked)), read, scanned);
    }

    /** Returns the positions of the rows to pick from a slice; nothing if it is better scanned. */
    private Optional<long[]> positions(
            FileSlice slice, PagedFile file, Map<Integer, String> columns, DeletedPositions deletes)
            throws IOException {
        Optional<long[]> wanted = slice.within().isEmpty() ? search(file, columns) : deletes.of(slice.within());
        if (wanted.isEmpty() || wanted.get().length == 0) {
            return wanted;
        }
        return deletes.of(slice.without())
                .map(gone -> Arrays.stream(wanted.get())
                        .filter(position -> Arrays.binarySearch(gone, position) < 0)
                        .toArray())
                .filter(left -> left.length <= PickedRows.mostOf(slice.file().recordCount()));
    }

    private Optional<long[]> search(PagedFile file, Map<Integer, String> columns) throws IOException {
        for (SoughtKeys some : keys) {
            String column = columns.get(some.field().fieldId());
            Optional<long[]> found =
                    column == null ? Optional.empty() : KeySearch.positions(file, column, some, Workers.of(workspace));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private FileSlice slice(Member member) {
        return slices.get(member.ordinal());
    }
}
