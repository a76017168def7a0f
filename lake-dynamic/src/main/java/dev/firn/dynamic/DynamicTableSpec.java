package dev.firn.dynamic;

import dev.firn.api.Name;
import dev.firn.dml.StoredTableSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;

/**
 * A dynamic table: a query whose result is stored, and kept within a target lag of its sources. It needs a query and a lag.
 * It takes its columns from the query unless the spec lists them.
 *
 * <pre>{@code
 * DynamicTable bySku = session.dynamicTables().createOrAlter(DynamicTableSpec.named("by_sku")
 *         .query("SELECT sku, SUM(units) AS units FROM orders GROUP BY sku")
 *         .targetLag(Duration.ofMinutes(1)));
 * }</pre>
 */
public final class DynamicTableSpec extends StoredTableSpec<DynamicTableSpec> {
    private static final Key<String> QUERY = new Key<>("query");
    private static final Key<TargetLag> TARGET_LAG = new Key<>("targetLag");
    private static final Key<Name> WAREHOUSE = new Key<>("warehouse");
    private static final Key<Name> INITIALIZATION_WAREHOUSE = new Key<>("initializationWarehouse");
    private static final Key<RefreshMode> REFRESH_MODE = new Key<>("refreshMode");
    private static final Key<Initialize> INITIALIZE = new Key<>("initialize");
    private static final Key<String> IMMUTABLE_WHERE = new Key<>("immutableWhere");
    private static final Key<Name> BACKFILL_FROM = new Key<>("backfillFrom");
    private static final Key<Name> SOURCE_SCHEMA = new Key<>("sourceSchema");
    private static final Key<ZoneId> TIME_ZONE = new Key<>("timeZone");
    private static final Key<Integer> WEEK_START = new Key<>("weekStart");

    /** When a new table gets its first rows. */
    public enum Initialize {
        /** In the commit that creates it. */
        ON_CREATE,
        /** At its first refresh. It cannot be queried until then. */
        ON_SCHEDULE
    }

    private DynamicTableSpec(Values values) {
        super(values, DynamicTableSpec::new);
    }

    /** Starts the spec of a dynamic table. */
    public static DynamicTableSpec named(String name) {
        return new DynamicTableSpec(Values.named(Name.parse(name)));
    }

    /** Returns the query. */
    public Optional<String> query() {
        return get(QUERY);
    }

    /** Sets the query, which reads tables, external tables, other dynamic tables and views of them. */
    public DynamicTableSpec query(String sql) {
        return with(QUERY, Objects.requireNonNull(sql));
    }

    /** Returns the target lag. */
    public Optional<TargetLag> targetLag() {
        return get(TARGET_LAG);
    }

    /** Sets how stale the rows may get, in whole seconds. It is at least a minute, unless the account allows less. */
    public DynamicTableSpec targetLag(Duration lag) {
        return targetLag(TargetLag.of(lag));
    }

    /** Sets the target lag, which may be {@link TargetLag#DOWNSTREAM} or {@link TargetLag#MANUAL}. */
    public DynamicTableSpec targetLag(TargetLag lag) {
        return with(TARGET_LAG, Objects.requireNonNull(lag));
    }

    /** Has the table refreshed only when a dynamic table that reads it is. */
    public DynamicTableSpec downstream() {
        return targetLag(TargetLag.DOWNSTREAM);
    }

    /** Returns the warehouse that refreshes the table. */
    public Optional<Name> warehouse() {
        return get(WAREHOUSE);
    }

    /** Sets the warehouse that refreshes the table. By default it is that of the session which uses the spec. */
    public DynamicTableSpec warehouse(String name) {
        return with(WAREHOUSE, Name.parse(name));
    }

    /** Returns the warehouse that builds the table from nothing. */
    public Optional<Name> initializationWarehouse() {
        return get(INITIALIZATION_WAREHOUSE);
    }

    /** Gives the first refresh, and each reinitialisation, a warehouse of its own. */
    public DynamicTableSpec initializationWarehouse(String name) {
        return with(INITIALIZATION_WAREHOUSE, Name.parse(name));
    }

    /** Returns the refresh mode that is asked for. */
    public RefreshMode refreshMode() {
        return get(REFRESH_MODE).orElse(RefreshMode.AUTO);
    }

    /** Sets the refresh mode. The default is AUTO. */
    public DynamicTableSpec refreshMode(RefreshMode mode) {
        return with(REFRESH_MODE, Objects.requireNonNull(mode) == RefreshMode.AUTO ? null : mode);
    }

    /** Returns when a new table gets its first rows. */
    public Initialize initialize() {
        return get(INITIALIZE).orElse(Initialize.ON_CREATE);
    }

    /** Says when a new table gets its first rows. The default is ON_CREATE. It means nothing for a table that exists. */
    public DynamicTableSpec initialize(Initialize when) {
        return with(INITIALIZE, Objects.requireNonNull(when) == Initialize.ON_CREATE ? null : when);
    }

    /** Returns the condition of the frozen region. */
    public Optional<String> immutableWhere() {
        return get(IMMUTABLE_WHERE);
    }

    /** Freezes the rows for which an SQL condition on the table's columns holds: refreshes neither change nor add any. */
    public DynamicTableSpec immutableWhere(String condition) {
        return with(IMMUTABLE_WHERE, Objects.requireNonNull(condition));
    }

    /** Returns the table from which a new table takes its frozen rows. */
    public Optional<Name> backfillFrom() {
        return get(BACKFILL_FROM);
    }

    /** Has a new table copy its frozen rows from another table. It means nothing for a table that exists. */
    public DynamicTableSpec backfillFrom(String table) {
        return with(BACKFILL_FROM, Name.parse(table));
    }

    /** Returns the schema in which the query's names are looked up. */
    public Optional<Name> sourceSchema() {
        return get(SOURCE_SCHEMA);
    }

    /**
     * Sets the schema in which the query's names are looked up; a bare name is one in the table's database. By default it is
     * the table's own schema or, if the names are not found there, the session's.
     */
    public DynamicTableSpec sourceSchema(String name) {
        return with(SOURCE_SCHEMA, Name.parse(name));
    }

    /** Returns the time zone of the query. */
    public Optional<ZoneId> timeZone() {
        return get(TIME_ZONE);
    }

    /** Sets the IANA time zone of the query. By default it is that of the session which uses the spec. */
    public DynamicTableSpec timeZone(ZoneId zone) {
        return with(TIME_ZONE, zone.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : zone);
    }

    /** Returns the WEEK_START of the query. */
    public Optional<Integer> weekStart() {
        return get(WEEK_START);
    }

    /** Sets the WEEK_START of the query, from 0 to 7. By default it is that of the session which uses the spec. */
    public DynamicTableSpec weekStart(int day) {
        return with(WEEK_START, day);
    }
}
