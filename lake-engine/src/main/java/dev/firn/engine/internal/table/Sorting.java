package dev.firn.engine.internal.table;

import dev.firn.engine.internal.warehouse.ParquetLayout.Order;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;

/**
 * Rows to write, with the table's sort order.
 *
 * @param rows the table's columns, then any keys that are computed from them
 * @param order empty if the table has no order that Firn can follow
 * @param exact whether each file is sure to be in that order; by a computed key it is only nearly so
 */
record Sorting(Plan rows, List<Order> order, boolean exact) {
    static Sorting of(TableShape shape, Plan rows) {
        List<SortField> keys = shape.table().metadata().sortOrder().fields();
        List<Order> order = new ArrayList<>();
        List<Assignment> computed = new ArrayList<>();
        for (SortField key : keys) {
            int column = shape.ordinal(key.sourceId());
            if (column < 0) {
                return new Sorting(rows, List.of(), false);
            }
            // Rows in the order of a timestamp are in the order of its day too, if no later key has to break the ties.
            boolean last = order.size() == keys.size() - 1;
            if (!key.transform().isIdentity() && !(last && key.transform().preservesOrder())) {
                Expr value = PartitionTransforms.apply(
                        key.transform(),
                        rows.output().get(column).reference(),
                        shape.stored().get(column).type());
                column = rows.output().size() + computed.size();
                computed.add(Assignment.of("KEY", value));
            }
            order.add(
                    new Order(column, key.direction() == SortDirection.DESC, key.nullOrder() == NullOrder.NULLS_FIRST));
        }
        return computed.isEmpty()
                ? new Sorting(rows, order, !order.isEmpty())
                : new Sorting(Plans.extend(rows, computed), order, false);
    }
}
