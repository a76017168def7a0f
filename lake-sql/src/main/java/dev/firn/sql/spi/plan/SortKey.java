package dev.firn.sql.spi.plan;

/** One key of an ordering. */
public record SortKey(Expr key, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(Expr key) {
        return new SortKey(key, false, false);
    }

    public SortKey withKey(Expr other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
