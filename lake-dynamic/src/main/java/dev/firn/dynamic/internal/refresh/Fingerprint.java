package dev.firn.dynamic.internal.refresh;

import dev.firn.api.Position;
import dev.firn.api.internal.ValueText;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.engine.internal.scan.VersionedSource;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.plan.Plan;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Digests what a plan means: which fields of which objects it reads, and what it does with them. Replacing a view, or
 * dropping a column and adding it again, makes no snapshot, but shows here. It reads every component of the plan's
 * records, so that one added later cannot be forgotten.
 */
final class Fingerprint {
    private final StringBuilder text = new StringBuilder();
    private final Map<Object, Integer> numbers = new HashMap<>();

    private final Map<String, String> aliases;

    private Fingerprint(Map<String, String> aliases) {
        this.aliases = aliases;
    }

    static String of(BoundQuery query, IcebergTable target) {
        return of(query, target, Map.of());
    }

    /**
     * Digests a query as if it read other objects in place of some, given by id. What the rows hold also depends on the
     * fields that they are written to, and on whether they carry state.
     */
    static String of(BoundQuery query, IcebergTable target, Map<String, String> aliases) {
        Fingerprint fingerprint = new Fingerprint(aliases);
        fingerprint.add(query.plan());
        fingerprint.add(query.isIncremental());
        target.metadata().schema().columns().forEach(field -> fingerprint.add((long) field.fieldId()));
        return UUID.nameUUIDFromBytes(fingerprint.text.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private void add(@Nullable Object part) {
        text.append('(');
        if (part instanceof Plan || part instanceof Expr || part instanceof Column) {
            addNode(part);
        } else if (part instanceof Operation operation) {
            text.append(operation.name()).append(operation.embedded());
        } else if (part instanceof List<?> list) {
            list.forEach(this::add);
        } else if (part instanceof Optional<?> optional) {
            optional.ifPresent(this::add);
        } else if (part instanceof Record record && !(part instanceof Position)) {
            addComponents(record);
        } else if (part != null && !(part instanceof Position)) {
            String value = ValueText.of(part);
            text.append(value.length()).append(':').append(value);
        }
        text.append(')');
    }

    private void addNode(Object node) {
        if (node instanceof Column || node instanceof Plan.Shared) {
            boolean first = numbers.putIfAbsent(node, numbers.size()) == null;
            text.append(numbers.get(node));
            if (first) {
                add(node instanceof Column column ? column.type() : ((Plan.Shared) node).input());
            }
        } else if (node instanceof Plan.Scan scan) {
            add(scan.output());
            if (scan.relation() instanceof VersionedSource source) {
                add(aliases.getOrDefault(source.objectId(), source.objectId()));
                scan.ordinals().forEach(ordinal -> add(source.identity(ordinal)));
            }
        } else if (node instanceof Expr.Call call && call.operation().determinism() == Operation.Determinism.STABLE) {
            add(call.operation());
            add(call.type());
        } else {
            addComponents((Record) node);
        }
    }

    private void addComponents(Record record) {
        text.append(record.getClass().getSimpleName());
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            try {
                add(component.getAccessor().invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("A plan's records must be public", e);
            }
        }
    }
}
