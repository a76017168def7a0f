package dev.firn.statement.spi.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.schema.Backfill;
import dev.firn.catalog.spi.session.QueryIds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.resolve.Resolver.Moment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Travel;
import dev.firn.statement.spi.ChangeTracking;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionParameter;
import dev.firn.statement.spi.session.SessionState;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** What AT and BEFORE mean: a point in the lakehouse's history, or one snapshot of a table. */
public final class TimeTravel {
    private static final List<String> OF_ONE_TABLE = List.of("VERSION", "VERSION_TAG", "VERSION_REF");

    /** Further back than any retention, and near enough to be an Instant. */
    private static final BigDecimal MOST_SECONDS = BigDecimal.valueOf(10_000_000_000L);

    private final StatementContext context;

    public TimeTravel(StatementContext context) {
        this.context = context;
    }

    /** Opens the table that an object owns, at a moment or else as the transaction sees it. */
    public static TableSource open(CatalogObject<?> owner, Optional<Moment> moment, StatementContext context) {
        TableSource present = TableSource.of(context.transaction().tables().load(owner));
        return moment.flatMap(past -> present.atSnapshot(new TimeTravel(context).snapshot(present.table(), past)))
                .orElse(present);
    }

    /** Returns the moment that {@code AT(TIMESTAMP => ...)} would name. */
    public static Moment at(Instant time) {
        OffsetDateTime value = time.atOffset(ZoneOffset.UTC);
        Node point = new Node.Literal(value, SqlType.TIMESTAMP_LTZ, Position.NONE);
        return new Moment(
                new Travel(false, "TIMESTAMP", point, Position.NONE), new Expr.Constant(value, SqlType.TIMESTAMP_LTZ));
    }

    public Moment evaluate(Travel clause) {
        return new Moment(clause, context.binder().constant(clause.point()));
    }

    /** Returns the snapshot that a clause names, or without one the current snapshot. */
    long snapshot(IcebergTable table, Optional<Travel> clause) {
        return clause.map(travel -> snapshot(table, evaluate(travel))).orElse(table.version());
    }

    /** Returns the snapshot of a moment. A stream keeps those of its own tables, whatever their retention. */
    public long snapshot(IcebergTable table, Moment moment) {
        return moment.clause().position().locate(() -> {
            Long kept = moment.clause().kind().equals("STREAM")
                    ? stream(moment).versions().get(table.owner().id())
                    : null;
            if (kept != null && table.has(kept)) {
                return kept;
            }
            if (OF_ONE_TABLE.contains(moment.clause().kind())) {
                return named(table, moment);
            }
            return snapshotAt(table, point(moment), horizon(table.owner()))
                    .orElseThrow(() -> unavailable(table.owner(), point(moment)));
        });
    }

    /** Returns the snapshot that was current at a point, if that is not before the horizon and it has not expired. */
    private Optional<Long> snapshotAt(IcebergTable table, HistoryPoint point, Instant horizon) {
        return context.transaction()
                .tables()
                .timelines()
                .snapshotAt(table.owner(), point, horizon)
                .filter(table::has);
    }

    /** Tells whether a column has got a new field id since a snapshot, so that today's schema would read it there as NULL. */
    public static boolean isRetypedSince(IcebergTable table, long snapshot) {
        TableMetadata metadata = table.metadata();
        return Optional.ofNullable(metadata.snapshot(snapshot))
                .map(old -> metadata.schemasById().get(old.schemaId()))
                .filter(then -> metadata.schema().columns().stream()
                        .anyMatch(field -> then.findField(field.fieldId()) == null
                                && then.findField(field.name()) != null
                                && Backfill.formerIds(field, metadata.properties()).stream()
                                        .allMatch(id -> then.findField(id) == null)))
                .isPresent();
    }

    /**
     * Returns what a clone of a table at a point starts with. A managed table gets the columns that it had then. So
     * does any other table whose present columns would lose values.
     */
    public Optional<TableSource> toClone(IcebergTable table, HistoryPoint point, Instant horizon) {
        return snapshotAt(table, point, horizon)
                .flatMap(snapshot -> table.owner().is(Kinds.TABLE) || isRetypedSince(table, snapshot)
                        ? Optional.of(TableSource.of(
                                context.transaction().tables().timelines().asItStood(table, point, snapshot)))
                        : TableSource.of(table).atSnapshot(snapshot));
    }

    /** As above, for an AT or BEFORE clause. A clone of a version or a tag has today's columns. */
    TableSource toClone(TableSource rows, Moment moment) {
        return OF_ONE_TABLE.contains(moment.clause().kind())
                ? rows
                : toClone(rows.table(), point(moment), horizon(rows.table().owner()))
                        .orElse(rows);
    }

    /** Returns the oldest instant that Time Travel reaches. */
    public Instant horizon(CatalogObject<?> object) {
        return context.now().minus(Retention.of(object, context.objects()).timeTravel());
    }

    public FirnException unavailable(CatalogObject<?> object, HistoryPoint point) {
        int days = Retention.of(object, context.objects()).timeTravelDays();
        String reason = point.time().isBefore(horizon(object))
                ? "The point lies beyond its retention of " + days + (days == 1 ? " day." : " days.")
                : "It did not exist yet at that point, or had a shorter retention when its past was last expired.";
        return unavailable(object).withRemedy(reason);
    }

    private static FirnException unavailable(CatalogObject<?> object) {
        return ErrorCode.INVALID_STATE
                .error("Time travel data is not available for " + object.kind().toLowerCase(Locale.ROOT) + " "
                        + object.name())
                .on(object.name());
    }

    private long named(IcebergTable table, Moment moment) {
        String kind = moment.clause().kind();
        if (moment.clause().before()) {
            throw ErrorCode.INVALID_STATEMENT.error(kind + " goes with AT, not with BEFORE");
        }
        Map<String, SnapshotRef> refs = table.committedMetadata().refs();
        if (kind.equals("VERSION")) {
            long id = value(moment, SqlType.BIGINT, Long.class);
            boolean kept = refs.values().stream().anyMatch(ref -> ref.snapshotId() == id)
                    || context.transaction()
                            .tables()
                            .timelines()
                            .snapshotsSince(table.owner(), horizon(table.owner()))
                            .contains(id);
            if (!kept || !table.has(id)) {
                throw unavailable(table.owner())
                        .withRemedy("It has no version " + id
                                + " within its retention. TABLE_VERSIONS lists those that it has.");
            }
            return id;
        }
        String name = value(moment, SqlType.VARCHAR, String.class);
        if (kind.equals("VERSION_REF") && name.equals(SnapshotRef.MAIN_BRANCH)) {
            return table.version();
        }
        return VersionTags.require(table, name);
    }

    /** Returns a moment's point; nothing for a version or a tag, which only one table has. */
    public Optional<HistoryPoint> pointIfAny(Moment moment) {
        return OF_ONE_TABLE.contains(moment.clause().kind()) ? Optional.empty() : Optional.of(point(moment));
    }

    private ChangeTracking.Standing stream(Moment moment) {
        return context.engine()
                .registry()
                .changeTracking()
                .standing(Name.parse(value(moment, SqlType.VARCHAR, String.class)), context);
    }

    /** Returns the point of a TIMESTAMP, an OFFSET, a STATEMENT or a STREAM. */
    public HistoryPoint point(Moment moment) {
        Travel clause = moment.clause();
        try {
            return switch (clause.kind()) {
                case "TIMESTAMP" ->
                    point(
                            value(moment, SqlType.TIMESTAMP_LTZ, OffsetDateTime.class)
                                    .toInstant(),
                            clause.before());
                case "OFFSET" -> point(offset(moment), clause.before());
                case "STATEMENT" -> statement(value(moment, SqlType.VARCHAR, String.class), clause.before());
                case "STREAM" -> stream(moment).point();
                default ->
                    throw ErrorCode.INVALID_STATEMENT
                            .error(clause.kind() + " is not a point in history")
                            .withRemedy(
                                    "Write TIMESTAMP, OFFSET, STATEMENT or STREAM; for one table, also VERSION, VERSION_TAG or VERSION_REF.");
            };
        } catch (FirnException e) {
            throw e.at(clause.position());
        }
    }

    private HistoryPoint point(Instant time, boolean before) {
        if (time.isAfter(context.now())) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Time Travel cannot reach " + time + ", which is in the future")
                    .withRemedy("An OFFSET is negative, and a timestamp without a zone counts as UTC.");
        }
        return HistoryPoint.at(before ? time.minusNanos(1) : time);
    }

    private Instant offset(Moment moment) {
        double given = value(moment, SqlType.DOUBLE, Double.class);
        if (!Double.isFinite(given)) {
            throw ErrorCode.INVALID_ARGUMENT.error("OFFSET must be a number of seconds");
        }
        BigDecimal seconds = BigDecimal.valueOf(given).min(MOST_SECONDS).max(MOST_SECONDS.negate());
        return context.now().plusMillis(seconds.movePointRight(3).longValue());
    }

    private HistoryPoint statement(String queryId, boolean before) {
        return QueryIds.of(context.transaction())
                .point(queryId, before)
                .orElseThrow(() -> ErrorCode.OBJECT_NOT_FOUND
                        .error("Statement " + queryId + " not found")
                        .withRemedy("Time Travel takes a query id of the last 14 days, as LAST_QUERY_ID() gives it."));
    }

    /** Converts in UTC, whatever the session's zone. */
    private <T> T value(Moment moment, SqlType type, Class<T> javaClass) {
        Expr.Constant given = moment.point();
        Position position = moment.clause().position();
        SessionState utc = context.session().copy();
        utc.set(SessionParameter.TIMEZONE, "UTC");
        Object value = context.with(utc)
                .binder()
                .constant(new Node.Literal(given.value(), given.type(), position), type)
                .value();
        if (value == null) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("A point in history cannot be NULL")
                    .at(position);
        }
        return javaClass.cast(value);
    }
}
