package dev.firn.catalog.spi.object;

/** A parameter that an object inherits from its schema, its database or the account, unless it is set on the object itself. */
public enum ObjectParameter {
    DATA_RETENTION_TIME_IN_DAYS("1"),
    MAX_DATA_EXTENSION_TIME_IN_DAYS("14"),
    /** The name of the volume that new tables go to, as SQL writes it. */
    EXTERNAL_VOLUME("SNOWFLAKE_MANAGED"),
    /** The folder that new tables without a BASE_LOCATION go to, in place of their database's and schema's. */
    BASE_LOCATION_PREFIX(""),
    /** The catalog integration of new Iceberg tables that name none. */
    CATALOG("SNOWFLAKE"),
    /** The catalog integration that managed tables are published in; empty for none. */
    CATALOG_SYNC(""),
    /** The shortest TARGET_LAG that a dynamic table may be given. Only the account has it. */
    MIN_TARGET_LAG_SECONDS("60");

    private final String initial;

    ObjectParameter(String initial) {
        this.initial = initial;
    }

    /** Tells whether the value is a string, and not a number. */
    public boolean isText() {
        return this == EXTERNAL_VOLUME || this == BASE_LOCATION_PREFIX || this == CATALOG || this == CATALOG_SYNC;
    }

    public String initial() {
        return initial;
    }
}
