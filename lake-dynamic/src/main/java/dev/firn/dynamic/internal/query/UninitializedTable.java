package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;

/** A dynamic table that has never been refreshed: it has columns, so it can be named in a query, but no rows to give. */
public record UninitializedTable(TableSource empty) implements ScanSource {
    @Override
    public String name() {
        return empty.name();
    }

    @Override
    public List<Field> fields() {
        return empty.fields();
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        throw error();
    }

    FirnException error() {
        return ErrorCode.INVALID_STATE
                .error("Dynamic table " + name() + " is not initialized")
                .on(name())
                .withRemedy("Run ALTER DYNAMIC TABLE " + name() + " REFRESH.");
    }
}
