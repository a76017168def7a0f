package dev.firn.statement;

import dev.firn.api.Name;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A database. A catalog-linked one shows an external catalog's namespaces as its schemas, and its tables as its own.
 *
 * <pre>{@code
 * session.databases().createOrAlter(DatabaseSpec.named("corp").linkedTo("corp_catalog").volume("lake"));
 * }</pre>
 */
public final class DatabaseSpec extends ContainerSpec<DatabaseSpec> {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(30);
    private static final Key<Name> LINKED_CATALOG = new Key<>("linkedCatalog");
    private static final Key<List<String>> ALLOWED = new Key<>("allowedNamespaces");
    private static final Key<List<String>> BLOCKED = new Key<>("blockedNamespaces");
    private static final Key<Boolean> ALLOW_WRITES = new Key<>("allowWrites");
    private static final Key<String> DELIMITER = new Key<>("flattenDelimiter");
    private static final Key<Boolean> CASE_SENSITIVE = new Key<>("caseSensitive");
    private static final Key<Duration> SYNC_INTERVAL = new Key<>("syncInterval");

    private DatabaseSpec(Values values) {
        super(values, DatabaseSpec::new);
    }

    /** Returns the spec of a database that starts with the schema PUBLIC. */
    public static DatabaseSpec named(String name) {
        return new DatabaseSpec(Values.named(Name.parse(name)));
    }

    /** Returns the catalog integration that the database is linked to. */
    public Optional<Name> linkedTo() {
        return get(LINKED_CATALOG);
    }

    /** Links the database to a catalog integration. The other methods of this class are for such a database. */
    public DatabaseSpec linkedTo(String integration) {
        return with(LINKED_CATALOG, Name.parse(integration));
    }

    /** Returns the namespaces that are shown; none stands for all. */
    public List<String> allowedNamespaces() {
        return get(ALLOWED).orElse(List.of());
    }

    /** Shows only these namespaces, with dots between their levels, and all below them. */
    public DatabaseSpec allowedNamespaces(List<String> namespaces) {
        return with(ALLOWED, namespaces.isEmpty() ? null : List.copyOf(namespaces));
    }

    /** Returns the namespaces that are hidden. */
    public List<String> blockedNamespaces() {
        return get(BLOCKED).orElse(List.of());
    }

    /** Hides these namespaces, and all below them. */
    public DatabaseSpec blockedNamespaces(List<String> namespaces) {
        return with(BLOCKED, namespaces.isEmpty() ? null : List.copyOf(namespaces));
    }

    /** Tells whether Firn may change the catalog and its tables, as it may by default. */
    public boolean allowWrites() {
        return get(ALLOW_WRITES).orElse(true);
    }

    /** Says whether Firn may change the catalog and its tables. */
    public DatabaseSpec allowWrites(boolean allow) {
        return with(ALLOW_WRITES, allow ? null : false);
    }

    /** Returns what joins the levels of a nested namespace in a schema's name. Without it they are left out. */
    public Optional<String> flattenDelimiter() {
        return get(DELIMITER);
    }

    /** Shows nested namespaces as schemas, with this between their levels. */
    public DatabaseSpec flattenDelimiter(String delimiter) {
        return with(DELIMITER, Objects.requireNonNull(delimiter));
    }

    /** Tells whether the catalog's names keep their case in SQL. By default any case matches. */
    public boolean caseSensitive() {
        return get(CASE_SENSITIVE).orElse(false);
    }

    /** Says whether the catalog's names keep their case in SQL. */
    public DatabaseSpec caseSensitive(boolean sensitive) {
        return with(CASE_SENSITIVE, sensitive ? true : null);
    }

    /** Returns how often the scheduler looks for new namespaces and tables: by default every 30 seconds. */
    public Duration syncInterval() {
        return get(SYNC_INTERVAL).orElse(USUAL_INTERVAL);
    }

    /** Sets how often the scheduler looks for new namespaces and tables, from 30 seconds to a day. */
    public DatabaseSpec syncInterval(Duration interval) {
        return with(SYNC_INTERVAL, interval.equals(USUAL_INTERVAL) ? null : interval);
    }
}
