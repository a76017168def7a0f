package dev.firn.sql.internal.bind.from;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.sql.internal.bind.expression.BindContext;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Applies the list of column names that a view or a table of WITH declares. */
public final class ColumnAliases {
    private ColumnAliases() {}

    /** Gives a plan's leading columns the listed names. */
    public static Plan apply(BindContext context, Plan plan, List<String> names, Position position) {
        List<Column> columns = new ArrayList<>(plan.output());
        if (names.size() > columns.size()) {
            throw context.error(
                    ErrorCode.INVALID_STATEMENT,
                    names.size() + " names are listed for " + columns.size() + " columns",
                    position);
        }
        for (int i = 0; i < names.size(); i++) {
            columns.set(i, Column.of(names.get(i), columns.get(i).type()));
        }
        return Plans.as(plan, columns);
    }
}
