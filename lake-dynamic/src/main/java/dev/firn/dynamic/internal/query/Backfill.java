package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.ArrayList;
import java.util.List;

/** BACKFILL FROM: the table from which a new dynamic table takes its frozen rows. */
public final class Backfill {
    public static final String OPTION = "BACKFILL FROM";

    private Backfill() {}

    /** Returns all rows of the source, with the new table's columns, which are found by name. */
    public static Plan rows(Name from, List<TableColumn> columns, SourceMap source, StatementContext context) {
        Position position = source.object(OPTION);
        Binder binder = context.binder();
        if (!(context.resolver().table(new ObjectName(from, position), source.moment(OPTION, context))
                instanceof Resolver.Table table)) {
            throw ErrorCode.INVALID_OPTION
                    .error(OPTION + " takes a table, not a view")
                    .at(position);
        }
        Plan stored = Plan.Scan.of(table.relation());
        List<Assignment> values = new ArrayList<>();
        for (TableColumn column : columns) {
            Column found = stored.output().stream()
                    .filter(each -> each.name().equals(column.name()))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.INVALID_OPTION
                            .error(table.name() + " has no column " + column.name() + " to backfill from")
                            .at(position));
            values.add(Assignment.of(
                    column.name(), BoundQuery.stored(found.reference(), column, binder.pinnedAt(position))));
        }
        return new Plan.Project(stored, values);
    }
}
