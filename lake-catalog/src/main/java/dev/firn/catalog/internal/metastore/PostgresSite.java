package dev.firn.catalog.internal.metastore;

import dev.firn.api.FirnException;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.PostgresUrl;
import dev.firn.catalog.spi.ownership.LakehouseIdentity.Place;
import java.sql.SQLException;
import java.util.Set;

/**
 * Three tables in PostgreSQL. Their fingerprint is the numbers of the cluster, the database and a table, which a dump
 * does not carry over, and last the timeline, which a standby or a base backup leaves when it is promoted.
 */
final class PostgresSite implements MetastoreSite {
    /** Not allowed, not supported, and no such function: managed services withhold the control file. */
    private static final Set<String> WITHHELD = Set.of("42501", "0A000", "42883");

    private static final String DATABASE = "(SELECT oid FROM pg_database WHERE datname = current_database())";

    /**
     * Firn makes its tables in one transaction and fills them in later ones, whereas a restore takes one for each or one
     * for all. A database that is younger than its tables was made from a template.
     */
    private static final String MADE_HERE = "SELECT (" + madeBy("firn_entries") + " = " + madeBy("firn_commits")
            + " AND " + madeBy("firn_commits") + " <> (SELECT xmin::text FROM firn_commits ORDER BY version LIMIT 1)"
            + " AND " + DATABASE + " < 'firn_entries'::regclass::oid)::text";

    private final SqlMetastore metastore;
    private final Place place;

    PostgresSite(SqlMetastore metastore, PostgresUrl url) {
        this.metastore = metastore;
        String tables = text("SELECT " + DATABASE + " || '/' || 'firn_entries'::regclass::oid");
        this.place = new Place(url.address(), tables + "/" + cluster());
    }

    private static String madeBy(String table) {
        return "(SELECT xmin::text FROM pg_type WHERE typrelid = '" + table + "'::regclass)";
    }

    private String cluster() {
        try {
            return text(
                    "SELECT system_identifier || '/' || timeline_id FROM pg_control_system(), pg_control_checkpoint()");
        } catch (FirnException e) {
            if (e.getCause() instanceof SQLException cause && WITHHELD.contains(String.valueOf(cause.getSQLState()))) {
                return "/";
            }
            throw e;
        }
    }

    private String text(String query) {
        return metastore.reading(connection ->
                String.valueOf(connection.query(query, row -> row.getString(1)).get(0)));
    }

    @Override
    public Place place() {
        return place;
    }

    /** Another timeline at the same address is a failover. At another address it may be a clone. */
    @Override
    public boolean isSameAs(Place recorded) {
        return MetastoreSite.super.isSameAs(recorded)
                || (place.address().equals(recorded.address())
                        && withoutTimeline(place).equals(withoutTimeline(recorded)));
    }

    private static String withoutTimeline(Place place) {
        return place.fingerprint().substring(0, place.fingerprint().lastIndexOf('/') + 1);
    }

    @Override
    public boolean isOriginal(Transaction transaction) {
        return Boolean.parseBoolean(text(MADE_HERE));
    }
}
