package dev.firn.dynamic.internal.definition;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.TargetLag;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.statement.spi.session.SessionParameter;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A dynamic table or a materialized view, as the catalog stores it. Its rows are in the Iceberg table that it owns.
 *
 * @param text the whole CREATE statement
 * @param iceberg whether it was declared with the word ICEBERG
 * @param fullReason why every refresh runs the whole query; absent for an incremental table
 * @param frozen the condition of IMMUTABLE WHERE
 */
public record DynamicTableDefinition(
        StoredQuery query,
        String text,
        boolean iceberg,
        Schedule schedule,
        RefreshMode mode,
        Optional<String> fullReason,
        Optional<String> frozen,
        Status status) {
    public static final ObjectKind<DynamicTableDefinition> KIND = ObjectKind.relation(
                    "DYNAMIC TABLE", DynamicTableDefinition.class)
            .granting(Privilege.SELECT, Privilege.MONITOR, Privilege.OPERATE)
            .with(ObjectKind.Flag.STORED_ROWS)
            .listedAt(30);
    public static final ObjectKind<DynamicTableDefinition> MATERIALIZED_VIEW = ObjectKind.relation(
                    "MATERIALIZED VIEW", DynamicTableDefinition.class)
            .granting(Privilege.SELECT, Privilege.REFERENCES)
            .listedAt(60);

    /** What earlier releases stored as the reason for queries that may well have a rule. */
    private static final Set<String> OUTDATED_REASONS =
            Set.of("The query has LIMIT", "The query has an ASOF JOIN, whose ties may fall either way");

    /**
     * A query, with the settings of the creating session that its meaning depends on.
     *
     * @param schema where its names are looked up; empty for the table's own schema, wherever that is
     * @param parameters by the names of {@link SessionParameter}
     * @param columns what it gave when the table last took its columns from it
     * @param listed whether the statement named the table's columns itself
     */
    public record StoredQuery(
            String text, List<String> schema, Map<String, String> parameters, List<Field> columns, boolean listed) {
        /** Returns the session state in which the query is bound, which is the same whoever refreshes the table. */
        public SessionState session(SessionState caller, Name table) {
            SessionState session = caller.beside(table);
            if (!schema.isEmpty()) {
                session.use(schema);
            }
            parameters.forEach((name, value) -> session.set(SessionParameter.valueOf(name), value));
            return session;
        }

        public StoredQuery in(List<String> otherSchema) {
            return new StoredQuery(text, otherSchema, parameters, columns, listed);
        }

        /** Tells whether two queries are the same but for the layout of their text. */
        public boolean isSameAs(StoredQuery other) {
            return Parser.sameTokens(text, other.text)
                    && other.equals(new StoredQuery(other.text, schema, parameters, columns, listed));
        }

        public StoredQuery unlisted() {
            return new StoredQuery(text, schema, parameters, columns, false);
        }

        public StoredQuery giving(List<Field> otherColumns) {
            return new StoredQuery(text, schema, parameters, otherColumns, listed);
        }
    }

    /** When and where a table refreshes. */
    public record Schedule(TargetLag lag, Optional<Name> warehouse, Optional<Name> initializationWarehouse) {}

    /**
     * The part of a definition that refreshes and suspensions change.
     *
     * @param frontier absent until the first refresh
     * @param suspension absent if it was never suspended
     * @param timings absent until a refresh has been timed
     */
    public record Status(
            Optional<Frontier> frontier,
            Optional<Suspension> suspension,
            boolean cloned,
            RecentRefreshes track,
            GraphRevision revision,
            Optional<RefreshTimings> timings) {
        public static Status of(GraphRevision first) {
            return new Status(Optional.empty(), Optional.empty(), false, RecentRefreshes.NEW, first, Optional.empty());
        }
    }

    public TargetLag lag() {
        return schedule.lag();
    }

    public Optional<Frontier> frontier() {
        return status.frontier();
    }

    public Optional<Suspension> suspension() {
        return status.suspension();
    }

    public RecentRefreshes track() {
        return status.track();
    }

    /** Tells whether two definitions are the same but for their status and the layout of their text. */
    public boolean isSameAs(DynamicTableDefinition other) {
        return query.isSameAs(other.query)
                && schedule.equals(other.schedule)
                && mode == other.mode
                && (fullReason.equals(other.fullReason) || hasOutdatedReason())
                && Parser.sameTokens(frozen.orElse(""), other.frozen.orElse(""));
    }

    private boolean hasOutdatedReason() {
        return fullReason.filter(OUTDATED_REASONS::contains).isPresent();
    }

    /** Returns why the next refresh runs the whole query, whatever this release makes of the query. */
    public Optional<String> lastingFullReason() {
        return hasOutdatedReason() ? Optional.empty() : fullReason;
    }

    /** Puts what rules out incremental refresh of the query, if anything does, in the place of an outdated reason. */
    public DynamicTableDefinition withObstacle(Optional<String> obstacle) {
        return hasOutdatedReason()
                ? new DynamicTableDefinition(query, text, iceberg, schedule, mode, obstacle, frozen, status)
                : this;
    }

    /** Returns the mode with AUTO resolved. */
    public RefreshMode shownMode() {
        return mode != RefreshMode.AUTO ? mode : fullReason.isPresent() ? RefreshMode.FULL : RefreshMode.INCREMENTAL;
    }

    /** Returns what in the query made AUTO choose FULL. */
    public Optional<String> modeReason() {
        return fullReason.filter(reason -> mode == RefreshMode.AUTO);
    }

    public Optional<Instant> dataTimestamp() {
        return frontier().map(Frontier::dataTimestamp);
    }

    /** Returns how stale the rows are at an instant. Another process's clock may be ahead, so it is never negative. */
    public Optional<Duration> lagAt(Instant now) {
        return dataTimestamp().map(time -> time.isAfter(now) ? Duration.ZERO : Duration.between(time, now));
    }

    /** Tells whether the table itself is suspended, whatever those upstream are. */
    public boolean isSuspended() {
        return suspension().filter(Suspension::lasts).isPresent();
    }

    public DynamicTableDefinition withFrontier(Frontier other) {
        return withStatus(new Status(
                Optional.of(other), suspension(), status.cloned(), track(), status.revision(), status.timings()));
    }

    public DynamicTableDefinition withSuspension(Suspension other) {
        return withStatus(new Status(
                frontier(), Optional.of(other), status.cloned(), track(), status.revision(), status.timings()));
    }

    public DynamicTableDefinition withTrack(RecentRefreshes other) {
        return withStatus(
                new Status(frontier(), suspension(), status.cloned(), other, status.revision(), status.timings()));
    }

    public DynamicTableDefinition withRevision(GraphRevision other) {
        return withStatus(new Status(frontier(), suspension(), status.cloned(), track(), other, status.timings()));
    }

    public DynamicTableDefinition withTimings(RefreshTimings other) {
        return withStatus(
                new Status(frontier(), suspension(), status.cloned(), track(), status.revision(), Optional.of(other)));
    }

    /** Returns the definition of a clone, which is suspended, has no frontier yet, and looks names up in this schema. */
    public DynamicTableDefinition asClone(List<String> schema, Instant now) {
        Suspension suspended = Suspension.since(now, Suspension.Reason.CLONED_AUTO_SUSPENDED);
        return withQuery(query.in(schema))
                .withStatus(new Status(
                        Optional.empty(),
                        Optional.of(suspended),
                        true,
                        track().withoutFailures(),
                        GraphRevision.first(now, status.revision().inputs()),
                        status.timings()));
    }

    public DynamicTableDefinition withStatus(Status other) {
        return new DynamicTableDefinition(query, text, iceberg, schedule, mode, fullReason, frozen, other);
    }

    public DynamicTableDefinition withQuery(StoredQuery other) {
        return new DynamicTableDefinition(other, text, iceberg, schedule, mode, fullReason, frozen, status);
    }

    public DynamicTableDefinition withFrozen(Optional<String> other) {
        return new DynamicTableDefinition(query, text, iceberg, schedule, mode, fullReason, other, status);
    }

    public DynamicTableDefinition withSchedule(Schedule other) {
        return new DynamicTableDefinition(query, text, iceberg, other, mode, fullReason, frozen, status);
    }
}
