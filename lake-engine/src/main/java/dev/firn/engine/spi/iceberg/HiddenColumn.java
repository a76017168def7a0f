package dev.firn.engine.spi.iceberg;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.catalog.spi.schema.TableColumn;
import java.util.Map;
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

    /** Iceberg keeps the last 200 ids for its own metadata columns. */
    private static final int FIRST_RESERVED_ID = Integer.MAX_VALUE - 200;

    /** Returns the column that a file stores as this field. */
    public static HiddenColumn of(NestedField stored) {
        TableColumn column = SchemaMapping.toSql(stored, Map.of());
        return new HiddenColumn(stored.fieldId() - FIRST_FIELD_ID, stored.name(), column.type());
    }

    /** Tells whether a hidden column gives back exactly the values of a type. */
    public static boolean canStore(SqlType type) {
        return !type.isStructured() && type.kind() != SqlType.Kind.NULL && type.kind() != SqlType.Kind.TIMESTAMP_TZ;
    }

    public Field field() {
        return new Field(name, type);
    }

    public NestedField stored() {
        int id = FIRST_FIELD_ID + index;
        return NestedField.optional(id, isFirns(id) ? "_firn_" + index : name, SchemaMapping.icebergType(type, 2, id));
    }

    public static boolean isHidden(int fieldId) {
        return fieldId >= FIRST_FIELD_ID;
    }

    public static boolean isFirns(int fieldId) {
        return isHidden(fieldId) && fieldId < FIRST_RESERVED_ID;
    }
}
