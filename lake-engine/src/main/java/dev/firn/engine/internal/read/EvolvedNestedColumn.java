package dev.firn.engine.internal.read;

import dev.firn.api.SqlType;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.value.ValueConverter;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A struct, list or map column in a file that was written before members were added, dropped or renamed. DuckDB reads
 * members by name, but only their field ids say which is which.
 *
 * @param names the file's name for each nested field, by field id
 */
record EvolvedNestedColumn(NestedField column, Map<Integer, String> names) {
    /** Compares a file's member names with those in the current schema, and returns nothing if they are the same. */
    static Optional<EvolvedNestedColumn> in(Map<Integer, String> names, NestedField column) {
        if (!column.type().isNestedType()) {
            return Optional.empty();
        }
        Map<Integer, String> today = new HashMap<>();
        TypeUtil.indexById(Types.StructType.of(column.type().asNestedType().fields()))
                .forEach((id, field) -> today.put(id, field.name()));
        return names.equals(today) ? Optional.empty() : Optional.of(new EvolvedNestedColumn(column, names));
    }

    /** Returns the column's value in its current type, given the file's value as a VARIANT. */
    Expr current(Expr old, SqlType type) {
        Operation reshape = Operation.java(
                "RESHAPE", a -> ValueConverter.fromTree(reshaped(Json.tree(a.text(0)), column), type, ZoneOffset.UTC));
        // Kernels are told apart by name and constant arguments, so the second argument makes this one unique.
        return Exprs.call(reshape, type, old, Exprs.of(SchemaParser.toJson(new Schema(column)) + names));
    }

    private Object reshaped(@Nullable Object tree, NestedField field) {
        if (tree == null || tree.equals(Json.NULL)) {
            return Json.NULL;
        } else if (!field.type().isNestedType()) {
            return tree;
        }
        List<NestedField> parts = field.type().asNestedType().fields();
        if (tree instanceof List<?> elements) {
            return elements.stream()
                    .map(element -> reshaped(element, parts.get(0)))
                    .toList();
        }
        Map<?, ?> old = (Map<?, ?>) tree;
        SortedMap<String, Object> members = Json.newObject();
        if (field.type().isMapType()) {
            old.forEach((key, value) -> members.put((String) key, reshaped(value, parts.get(1))));
        } else {
            for (NestedField part : parts) {
                String name = names.get(part.fieldId());
                members.put(part.name(), name == null ? initial(part) : reshaped(old.get(name), part));
            }
        }
        return members;
    }

    private static Object initial(NestedField member) {
        if (member.initialDefault() == null) {
            return Json.NULL;
        }
        SqlType type = FileGroup.Wanted.of(member).type();
        return ValueConverter.tree(
                IcebergValues.constant(member.initialDefault(), member.type(), type)
                        .value(),
                type,
                ZoneOffset.UTC);
    }
}
