package dev.firn.dynamic.internal.query;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.CurrentTime;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A dynamic table that has a frozen region, as a query sees it: with a hidden column that tells the rows apart. */
public record FrozenRows(TableSource rows, FrozenRegion region) implements ScanSource {
    private static final List<Field> MARKERS = List.of(
            new Field("METADATA$IS_FROZEN", SqlType.BOOLEAN), new Field("METADATA$IS_IMMUTABLE", SqlType.BOOLEAN));

    @Override
    public String name() {
        return rows.name();
    }

    @Override
    public List<Field> fields() {
        return Lists.concat(rows.fields(), MARKERS);
    }

    @Override
    public int visibleFields() {
        return rows.visibleFields();
    }

    @Override
    public ScanSource stored() {
        return rows;
    }

    @Override
    public boolean isTable() {
        return true;
    }

    @Override
    public Optional<Plan> share(Plan.Scan scan, Workspace workspace) {
        return Optional.of(read(scan, workspace));
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        return read(scan, UnaryOperator.identity());
    }

    /** Returns what a scan reads as a plan over the stored rows, with the time in the markers as a constant. */
    public Plan atFixedTime(Plan.Scan scan) {
        return read(scan, CurrentTime::fixed);
    }

    private Plan read(Plan.Scan scan, UnaryOperator<Expr> marker) {
        Plan stored = Plan.Scan.of(rows);
        Plan marked = Plans.extend(
                stored,
                MARKERS.stream()
                        .map(each -> Assignment.of(each.name(), marker.apply(region.holds(stored))))
                        .toList());
        Plan picked = Plans.selectAt(marked, scan.ordinals());
        return Plans.filter(Plans.as(picked, scan.output()), Exprs.and(scan.pruning()));
    }
}
