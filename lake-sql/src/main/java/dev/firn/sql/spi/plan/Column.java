package dev.firn.sql.spi.plan;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A column of a plan. Its id tells it from every other column; its name is only a label. */
public record Column(long id, String name, SqlType type) {
    private static final AtomicLong IDS = new AtomicLong();

    /** Returns a new column. */
    public static Column of(String name, SqlType type) {
        return new Column(IDS.incrementAndGet(), name, type);
    }

    /** Returns a new column with a field's name and type. */
    public static Column of(Field field) {
        return of(field.name(), field.type());
    }

    /** Returns a new column with this one's name and type. */
    public Column copy() {
        return of(name, type);
    }

    /** Columns are hashed and compared all through planning, and a record's own methods start slowly. */
    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Column column
                        && id == column.id
                        && name.equals(column.name)
                        && type.equals(column.type));
    }

    public Expr.Reference reference() {
        return new Expr.Reference(this);
    }

    public Field field() {
        return new Field(name, type);
    }
}
