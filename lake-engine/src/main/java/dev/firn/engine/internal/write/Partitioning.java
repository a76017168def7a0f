package dev.firn.engine.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.engine.spi.iceberg.PartitionTransforms;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Rows to write, with the partitions that they fall in. Only the distinct partition values pass through Java.
 *
 * @param rows the table's columns, followed by the index of each row's partition if there are several
 */
record Partitioning(Plan rows, List<StructLike> tuples) {
    private static final Field NUMBER = new Field("PARTITION", SqlType.BIGINT);

    static Partitioning of(TableShape shape, Plan rows, Workspace workspace) {
        PartitionSpec spec = shape.table().metadata().spec();
        if (spec.fields().isEmpty()) {
            return new Partitioning(rows, List.of());
        }
        int width = rows.output().size();
        List<Assignment> transforms = new ArrayList<>();
        for (PartitionField field : spec.fields()) {
            int ordinal = shape.ordinal(field.sourceId());
            if (ordinal < 0) {
                throw ErrorCode.UNSUPPORTED.error(
                        shape.table().name() + " is partitioned by a nested field, which is not supported");
            }
            Expr source = rows.output().get(ordinal).reference();
            Type stored = shape.stored().get(ordinal).type();
            transforms.add(Assignment.of(field.name(), PartitionTransforms.apply(field.transform(), source, stored)));
        }
        // The rows are computed once: a second run of a volatile query could fall in partitions that the first did not.
        Plan held = workspace.materialize(Plans.extend(rows, transforms)).scan();
        List<Column> data = held.output().subList(0, width);
        List<Column> keys = held.output().subList(width, held.output().size());

        List<Field> mappingFields =
                Lists.append(keys.stream().map(Column::field).toList(), NUMBER);
        List<Row> mapping = new ArrayList<>();
        Map<StructLike, Long> numbers = new LinkedHashMap<>();
        for (Row key : workspace.query(Plans.distinct(Plans.select(held, keys))).toList()) {
            Long number = numbers.computeIfAbsent(tuple(shape, key), unused -> (long) numbers.size());
            mapping.add(new Row(mappingFields, Lists.append(key.values(), number)));
        }
        List<StructLike> tuples = List.copyOf(numbers.keySet());
        if (tuples.size() <= 1) {
            return new Partitioning(Plans.select(held, data), tuples);
        }
        Plan numbered = workspace.load(mappingFields, mapping.iterator()).scan();
        List<Expr> same = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            same.add(Exprs.notDistinct(
                    keys.get(i).reference(), numbered.output().get(i).reference()));
        }
        List<Column> output = Lists.append(data, numbered.output().get(keys.size()));
        Plan joined = new Plan.Join(Plan.JoinKind.INNER, held, numbered, Exprs.and(same));
        return new Partitioning(Plans.select(joined, output), tuples);
    }

    private static StructLike tuple(TableShape shape, Row key) {
        PartitionSpec spec = shape.table().metadata().spec();
        Types.StructType type = spec.partitionType();
        PartitionData tuple = new PartitionData(type);
        for (int i = 0; i < type.fields().size(); i++) {
            Object value = key.get(i);
            if (value != null) {
                String column = shape.fields()
                        .get(shape.ordinal(spec.fields().get(i).sourceId()))
                        .name();
                tuple.set(i, partitionValue(value, type.fields().get(i).type(), column));
            }
        }
        return tuple;
    }

    private static Object partitionValue(Object value, Type type, String column) {
        if (value instanceof Double number && type.typeId() == Type.TypeID.FLOAT) {
            return number.floatValue();
        }
        // The day transform gives a number here, though Iceberg's type for it is date.
        Type counted = value instanceof Long && type.typeId() == Type.TypeID.DATE ? Types.IntegerType.get() : type;
        return IcebergValues.exact(value, counted)
                .orElseThrow(() -> ErrorCode.OUT_OF_RANGE.error(
                        "Partition value " + value + " of column " + Name.quote(column) + " is out of range"));
    }

    /** Tells whether the rows end in a column that says which partition each is in. */
    boolean isSplit() {
        return tuples.size() > 1;
    }

    /** Returns the partition of a written file; nothing if the table has none. */
    Optional<StructLike> tuple(OptionalLong written) {
        return tuples.isEmpty() ? Optional.empty() : Optional.of(tuples.get(Math.toIntExact(written.orElse(0))));
    }
}
