package dev.firn.engine.internal.trino;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.ScanMeter;
import dev.firn.engine.spi.warehouse.Workspace;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** A workspace that leaves to an embedded one everything but running plans. */
abstract class ForwardingWorkspace implements Workspace {
    private final Workspace target;

    ForwardingWorkspace(Workspace target) {
        this.target = target;
    }

    @Override
    public Materialized load(List<Field> fields, Iterator<Row> rows) {
        return target.load(fields, rows);
    }

    @Override
    public Path scratchFolder() {
        return target.scratchFolder();
    }

    @Override
    public <T extends AutoCloseable> T hold(T resource) {
        return target.hold(resource);
    }

    @Override
    public Cancellation cancellation() {
        return target.cancellation();
    }

    @Override
    public int threads() {
        return target.threads();
    }

    @Override
    public ScanMeter meter() {
        return target.meter();
    }
}
