package dev.firn.engine.internal.table;

import dev.firn.engine.spi.iceberg.PartitionTransforms;
import dev.firn.engine.spi.iceberg.SortOrders;
import dev.firn.engine.spi.parquet.ParquetLayout.Order;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;

/**
 * Rows to write, with the table's sort order.
 *
 * @param rows the table's columns, then any keys that are computed from them
 * @param order empty if the table has no order that Firn can follow
 */
public record Sorting(Plan rows, List<Order> order) {
    public static Sorting of(TableShape shape, Plan rows) {
        SortOrder keys = shape.table().metadata().sortOrder();
        List<Order> order = new ArrayList<>();
        List<Assignment> computed = new ArrayList<>();
        for (SortField key : keys.fields()) {
            int column = shape.ordinal(key.sourceId());
            if (column < 0) {
                return new Sorting(rows, List.of());
            } else if (!SortOrders.followsItsColumn(keys, order.size())) {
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
        return new Sorting(Plans.extend(rows, computed), order);
    }
}
