package dev.firn.sql.spi.plan;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.util.concurrent.atomic.AtomicLong;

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

    public Expr.Reference reference() {
        return new Expr.Reference(this);
    }

    public Field field() {
        return new Field(name, type);
    }
}
