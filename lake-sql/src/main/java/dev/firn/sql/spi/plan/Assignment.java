package dev.firn.sql.spi.plan;

/** A column and the expression that computes it. */
public record Assignment(Column column, Expr value) {
    /** Computes a new column. */
    public static Assignment of(String name, Expr value) {
        return new Assignment(Column.of(name, value.type()), value);
    }

    /** Passes a column through as it is. */
    public static Assignment keep(Column column) {
        return new Assignment(column, column.reference());
    }
}
