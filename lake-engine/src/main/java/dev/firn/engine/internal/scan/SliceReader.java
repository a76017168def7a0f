package dev.firn.engine.internal.scan;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.engine.internal.deletes.EqualityDeletes;
import dev.firn.engine.internal.deletes.PositionDeletes;
import dev.firn.engine.internal.read.FileGroup;
import dev.firn.engine.internal.read.FileNumbers;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.internal.table.RowLineage;
import dev.firn.engine.internal.table.RowOrigin;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;

/** Plans the reading of slices of data files: each {@linkplain FileGroup group} of files, less its deleted rows. */
public final class SliceReader {

    private final TableShape shape;
    private final RowAddresses addresses;
    private final Workspace workspace;
    private boolean unmovedOnly;

    public SliceReader(TableShape shape, RowAddresses addresses, Workspace workspace) {
        this.shape = shape;
        this.addresses = addresses;
        this.workspace = workspace;
    }

    /**
     * Returns the plan for a scan of slices. Their {@code without} deletes must all be from one snapshot, and so must
     * their {@code within} deletes.
     */
    public Plan read(List<FileSlice> slices, Plan.Scan scan) {
        // Files without deletes are kept apart, as they need no join.
        List<FileGroup> groups = FileGroup.of(
                shape.table(),
                workspace,
                slices.stream().map(FileSlice::file).toList(),
                i -> List.of(
                        slices.get(i).without().isEmpty(),
                        slices.get(i).within().isEmpty()));
        List<Plan> plans = new ArrayList<>();
        RowPicker picker = new RowPicker(shape, scan, slices, workspace);
        for (FileGroup group : groups) {
            RowPicker.Split split = picker.split(group, wanted(scan));
            split.picked()
                    .ifPresent(picked -> plans.add(
                            workspace.meter().countingOnly(split.rowsRead(), () -> read(picked, true, slices, scan))));
            split.rest().ifPresent(rest -> plans.add(read(rest, false, slices, scan)));
        }
        return Plans.unionAll(plans, scan.output());
    }

    /**
     * As {@link #read}, but keeps only the rows that were inserted into these files, not those that an update or a
     * rewrite moved there.
     */
    public Plan readUnmoved(List<FileSlice> slices, Plan.Scan scan) {
        unmovedOnly = true;
        return read(slices, scan);
    }

    /** Returns the ordinals of the origin's columns, if a scan needs them. */
    private List<Integer> origin(Plan.Scan scan) {
        return unmovedOnly || !Collections.disjoint(scan.ordinals(), shape.origin()) ? shape.origin() : List.of();
    }

    /** Returns the ordinals of the stored columns that a scan needs. */
    private List<Integer> needed(Plan.Scan scan) {
        return Stream.concat(scan.ordinals().stream(), origin(scan).stream())
                .filter(ordinal -> ordinal < shape.stored().size())
                .distinct()
                .toList();
    }

    private List<FileGroup.Wanted> wanted(Plan.Scan scan) {
        return needed(scan).stream()
                .map(ordinal -> new FileGroup.Wanted(
                        shape.stored().get(ordinal),
                        shape.fields().get(ordinal).type().widened()))
                .toList();
    }

    private Plan read(FileGroup group, boolean picked, List<FileSlice> all, Plan.Scan scan) {
        List<FileSlice> slices = group.members().stream()
                .map(member -> all.get(member.ordinal()))
                .toList();
        int fileOrdinal = shape.stored().size();
        List<Integer> origin = origin(scan);
        FileGroup.Contents contents = group.read(wanted(scan));
        Map<Integer, Expr> byOrdinal = new HashMap<>();
        needed(scan).forEach(ordinal -> byOrdinal.put(ordinal, contents.values().get(byOrdinal.size())));
        List<Column> address = List.of(contents.index(), contents.position());

        Plan rows = picked ? contents.rows() : sliced(contents.rows(), address, group, slices);
        if (!origin.isEmpty()) {
            List<Expr> kept = stored(origin, byOrdinal);
            Plan wanted = unmovedOnly ? Plans.filter(rows, new Expr.IsNull(kept.get(0))) : rows;
            rows = replacing(origin, byOrdinal, RowOrigin.append(wanted, address, kept, slices, workspace));
        }
        List<Integer> lineage = List.of(fileOrdinal - 2, fileOrdinal - 1);
        if (shape.hasLineage() && !Collections.disjoint(scan.ordinals(), lineage)) {
            rows = replacing(
                    lineage,
                    byOrdinal,
                    RowLineage.append(rows, address, stored(lineage, byOrdinal), slices, shape.table(), workspace));
        }
        if (scan.ordinals().contains(fileOrdinal)) {
            byOrdinal.put(
                    fileOrdinal,
                    FileNumbers.of(
                            contents.index(),
                            slices.stream().mapToLong(addresses::number).toArray()));
        }
        byOrdinal.put(fileOrdinal + 1, contents.position().reference());

        List<Assignment> output = new ArrayList<>();
        for (Column wanted : scan.output()) {
            Expr value = byOrdinal.get(scan.ordinals().get(output.size()));
            output.add(new Assignment(wanted.copy(), Objects.requireNonNull(value)));
        }
        return new Plan.Project(rows, output);
    }

    /** Keeps the rows of a group that are in its slices. */
    private Plan sliced(Plan rows, List<Column> address, FileGroup group, List<FileSlice> slices) {
        boolean thinned = !slices.get(0).without().isEmpty();
        if (slices.get(0).within().isEmpty()) {
            return thinned ? join(JoinKind.ANTI, rows, address, deleted(group, slices, FileSlice::without)) : rows;
        }
        // Later deletes include the earlier ones, so their difference is far smaller than either set.
        Plan wanted = deleted(group, slices, FileSlice::within);
        return join(
                JoinKind.SEMI,
                rows,
                address,
                thinned
                        ? join(JoinKind.ANTI, wanted, wanted.output(), deleted(group, slices, FileSlice::without))
                        : wanted);
    }

    private static List<Expr> stored(List<Integer> ordinals, Map<Integer, Expr> byOrdinal) {
        return ordinals.stream()
                .map(ordinal -> byOrdinal.getOrDefault(ordinal, Exprs.nullOf(SqlType.BIGINT)))
                .toList();
    }

    /** Makes the last columns of some rows the values for these ordinals, in place of what the files store. */
    private static Plan replacing(List<Integer> ordinals, Map<Integer, Expr> byOrdinal, Plan rows) {
        List<Column> output = rows.output();
        for (int i = 0; i < ordinals.size(); i++) {
            byOrdinal.put(
                    ordinals.get(i),
                    output.get(output.size() - ordinals.size() + i).reference());
        }
        return rows;
    }

    /** Returns the addresses, within the group, of the rows that some deletes of each slice remove. */
    private Plan deleted(FileGroup group, List<FileSlice> slices, Function<FileSlice, List<DeleteFile>> deletes) {
        PositionDeletes byPosition = new PositionDeletes(shape.table(), workspace);
        for (int i = 0; i < slices.size(); i++) {
            byPosition.add(i, slices.get(i).location(), deletes.apply(slices.get(i)));
        }
        return Plans.unionAll(Lists.prepend(
                byPosition.plan(),
                new EqualityDeletes(shape.table(), workspace)
                        .addresses(group, slices.stream().map(deletes).flatMap(List::stream))));
    }

    private static Plan join(JoinKind kind, Plan rows, List<Column> address, Plan deleted) {
        Expr same = Exprs.and(
                Exprs.equal(address.get(0).reference(), deleted.output().get(0).reference()),
                Exprs.equal(address.get(1).reference(), deleted.output().get(1).reference()));
        return new Plan.Join(kind, rows, deleted, same);
    }
}
