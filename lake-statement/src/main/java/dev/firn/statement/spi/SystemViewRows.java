package dev.firn.statement.spi;

import dev.firn.api.Field;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;

/** Rows that were taken from the catalog, as a relation. They have no versions, so nothing can follow their changes. */
record SystemViewRows(String name, Plan rows) implements ScanSource {
    @Override
    public List<Field> fields() {
        return rows.fields();
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        return Plans.renamed(Plans.selectAt(rows, scan.ordinals()));
    }
}
