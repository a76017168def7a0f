package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** BACKFILL FROM: the table from which a new dynamic table takes its frozen rows. */
public final class Backfill {
    public static final String OPTION = "BACKFILL FROM";

    private Backfill() {}

    /** Returns all rows of the source, with the new table's columns, which are found by name. */
    public static Plan rows(Option.Source source, List<TableColumn> columns, StatementContext context) {
        Position position = source.name().position();
        Binder binder = context.binder();
        Optional<Resolver.Moment> moment =
                source.travel().map(travel -> new Resolver.Moment(travel, binder.constant(travel.point())));
        if (!(context.resolver().table(source.name(), moment) instanceof Resolver.Table table)) {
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
