package dev.firn.catalog.spi.object;

/** What a role can be granted. The names are stored, so they never change. */
public enum Privilege {
    OWNERSHIP,
    USAGE,
    MONITOR,
    OPERATE,
    MODIFY,
    REFERENCES,
    READ,
    WRITE,
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE,
    EVOLVE_SCHEMA,
    MANAGE_GRANTS,
    EXECUTE_TASK,
    EXECUTE_MANAGED_TASK,
    MONITOR_EXECUTION,
    USE_LOCAL_FILES,
    USE_PROCESS_CREDENTIALS,
    CREATE_DATABASE,
    CREATE_WAREHOUSE,
    CREATE_EXTERNAL_VOLUME,
    CREATE_INTEGRATION,
    CREATE_ROLE,
    CREATE_USER,
    CREATE_SCHEMA,
    CREATE_TABLE,
    CREATE_ICEBERG_TABLE,
    CREATE_DYNAMIC_TABLE,
    CREATE_EXTERNAL_TABLE,
    CREATE_VIEW,
    CREATE_MATERIALIZED_VIEW,
    CREATE_STREAM,
    CREATE_TASK,
    CREATE_PIPE,
    CREATE_STAGE,
    CREATE_FILE_FORMAT,
    CREATE_FUNCTION;

    /** Tells whether holding this is enough for another. */
    public boolean covers(Privilege wanted) {
        return this == wanted
                || (this == OPERATE && wanted == MONITOR)
                || (this == WRITE && wanted == READ)
                || (this == USAGE && (wanted == READ || wanted == WRITE))
                || (this == EXECUTE_MANAGED_TASK && wanted == EXECUTE_TASK);
    }

    /** Returns it as SQL spells it. */
    @Override
    public String toString() {
        return name().replace('_', ' ');
    }
}
