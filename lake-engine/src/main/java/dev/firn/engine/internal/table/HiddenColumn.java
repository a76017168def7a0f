package dev.firn.engine.internal.table;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.table.SchemaMapping;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A column that is in a table's data files but not in its schema, so other engines do not see it. It has no metrics, and
 * reads as NULL from a file that lacks it.
 *
 * @param index which of the table's hidden columns it is, from 0; it fixes the field id
 * @param name a label for plans
 * @param type not a structured one
 */
public record HiddenColumn(int index, String name, SqlType type) {
    /** Far above any id that a column added later could get. */
    private static final int FIRST_FIELD_ID = 1_000_000_000;

    Field field() {
        return new Field(name, type);
    }

    NestedField stored() {
        int id = FIRST_FIELD_ID + index;
        return NestedField.optional(id, "_firn_" + index, SchemaMapping.icebergType(type, 2, id));
    }

    static boolean isHidden(int fieldId) {
        return fieldId >= FIRST_FIELD_ID;
    }
}
