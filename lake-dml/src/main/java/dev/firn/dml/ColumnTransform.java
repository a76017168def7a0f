package dev.firn.dml;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import java.util.Objects;

/**
 * A column, or one of Iceberg's transforms of it, by which a table is partitioned or clustered. The factory methods read the
 * column's name as SQL does, and are meant to be imported statically: {@code partitionBy(day("placed_at"), bucket(16, "id"))}.
 *
 * @param kind which transform it is
 * @param column the name of the column as it is stored
 * @param argument the number of buckets, or the width to truncate to; otherwise 0
 */
public record ColumnTransform(Kind kind, String column, int argument) {
    /** Iceberg's transforms. */
    public enum Kind {
        IDENTITY,
        BUCKET,
        TRUNCATE,
        YEAR,
        MONTH,
        DAY,
        HOUR
    }

    /** Checks that the argument suits the kind. */
    public ColumnTransform {
        Objects.requireNonNull(kind);
        Objects.requireNonNull(column);
        boolean sized = kind == Kind.BUCKET || kind == Kind.TRUNCATE;
        if (sized ? argument <= 0 : argument != 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(kind + " of " + Name.quote(column)
                    + (sized ? " needs a positive number, and not " + argument : " takes no number"));
        }
    }

    /** Returns the column's own value. */
    public static ColumnTransform identity(String column) {
        return of(Kind.IDENTITY, column, 0);
    }

    /** Returns a hash of the value, modulo the number of buckets. A table cannot be clustered by it. */
    public static ColumnTransform bucket(int buckets, String column) {
        return of(Kind.BUCKET, column, buckets);
    }

    /** Returns so many leading characters or bytes, or a number rounded down to a multiple of the width. */
    public static ColumnTransform truncate(int width, String column) {
        return of(Kind.TRUNCATE, column, width);
    }

    /** Returns the year of a date or timestamp. */
    public static ColumnTransform year(String column) {
        return of(Kind.YEAR, column, 0);
    }

    /** Returns the year and month of a date or timestamp. */
    public static ColumnTransform month(String column) {
        return of(Kind.MONTH, column, 0);
    }

    /** Returns the date of a date or timestamp. That of an instant is its date in UTC. */
    public static ColumnTransform day(String column) {
        return of(Kind.DAY, column, 0);
    }

    /** Returns the date and hour of a timestamp. */
    public static ColumnTransform hour(String column) {
        return of(Kind.HOUR, column, 0);
    }

    private static ColumnTransform of(Kind kind, String column, int argument) {
        return new ColumnTransform(kind, ColumnSpec.nameOf(column), argument);
    }
}
