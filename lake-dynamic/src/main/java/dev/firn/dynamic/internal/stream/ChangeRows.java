package dev.firn.dynamic.internal.stream;

import dev.firn.api.Field;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Plan;
import java.util.IdentityHashMap;
import java.util.List;

/** The changes of a source in a range of its history, as a relation. They are worked out when they are first read. */
final class ChangeRows implements ScanSource {
    private final String name;
    private final TrackedSource source;
    private final ChangeRange range;
    private final IdentityHashMap<Workspace, Plan> computed = new IdentityHashMap<>();

    ChangeRows(String name, TrackedSource source, ChangeRange range) {
        this.name = name;
        this.source = source;
        this.range = range;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return source.fields();
    }

    @Override
    public int visibleFields() {
        return source.visibleFields();
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        Plan rows = computed.computeIfAbsent(workspace, unused -> source.rows(range, workspace));
        return new Plan.Project(
                rows,
                scan.ordinals().stream()
                        .map(rows.output()::get)
                        .map(column -> Assignment.of(column.name(), column.reference()))
                        .toList());
    }
}
