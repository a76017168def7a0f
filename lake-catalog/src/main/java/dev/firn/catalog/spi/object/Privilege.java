package dev.firn.catalog.spi.object;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * What a role can be granted. Compare privileges with {@code equals}. The privilege to create an object comes from its
 * kind: see {@link ObjectKind#creation}.
 *
 * @param name in upper case, with underscores between words; it is stored, so it never changes
 */
public record Privilege(@JsonValue String name) {
    public static final Privilege OWNERSHIP = new Privilege("OWNERSHIP");
    public static final Privilege USAGE = new Privilege("USAGE");
    public static final Privilege MONITOR = new Privilege("MONITOR");
    public static final Privilege OPERATE = new Privilege("OPERATE");
    public static final Privilege MODIFY = new Privilege("MODIFY");
    public static final Privilege REFERENCES = new Privilege("REFERENCES");
    public static final Privilege READ = new Privilege("READ");
    public static final Privilege WRITE = new Privilege("WRITE");
    public static final Privilege SELECT = new Privilege("SELECT");
    public static final Privilege INSERT = new Privilege("INSERT");
    public static final Privilege UPDATE = new Privilege("UPDATE");
    public static final Privilege DELETE = new Privilege("DELETE");
    public static final Privilege TRUNCATE = new Privilege("TRUNCATE");
    public static final Privilege EVOLVE_SCHEMA = new Privilege("EVOLVE_SCHEMA");
    public static final Privilege MANAGE_GRANTS = new Privilege("MANAGE_GRANTS");
    public static final Privilege EXECUTE_TASK = new Privilege("EXECUTE_TASK");
    public static final Privilege EXECUTE_MANAGED_TASK = new Privilege("EXECUTE_MANAGED_TASK");
    public static final Privilege MONITOR_EXECUTION = new Privilege("MONITOR_EXECUTION");
    public static final Privilege USE_LOCAL_FILES = new Privilege("USE_LOCAL_FILES");
    public static final Privilege USE_PROCESS_CREDENTIALS = new Privilege("USE_PROCESS_CREDENTIALS");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Privilege {}

    /** Tells whether a role that holds this privilege may do what the wanted one allows. */
    public boolean covers(Privilege wanted) {
        return equals(wanted)
                || (equals(OPERATE) && wanted.equals(MONITOR))
                || (equals(WRITE) && wanted.equals(READ))
                || (equals(USAGE) && (wanted.equals(READ) || wanted.equals(WRITE)))
                || (equals(EXECUTE_MANAGED_TASK) && wanted.equals(EXECUTE_TASK));
    }

    /** Returns the privilege as SQL spells it. */
    @Override
    public String toString() {
        return name.replace('_', ' ');
    }
}
