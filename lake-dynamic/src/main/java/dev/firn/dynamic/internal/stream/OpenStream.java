package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.StatementContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** A stream as one statement sees it: its source, and the range from its offset to the transaction's start. */
final class OpenStream {
    /** A stream without changes is kept from going stale by a commit at most this often. */
    private static final Duration RENEWAL = Duration.ofHours(6);

    private final CatalogObject<StreamDefinition> stream;
    private final StatementContext context;
    private final TrackedSource source;
    private final StreamOffset from;
    private final StreamOffset to;

    /** Opens a stream, or fails if it is stale. */
    OpenStream(CatalogObject<StreamDefinition> stream, StatementContext context) {
        StreamDefinition definition = stream.definition();
        this.stream = stream;
        this.context = context;
        Optional<String> problem = problem(definition, context);
        if (problem.isPresent()) {
            throw stream.error(ErrorCode.INVALID_STATE, "is stale: " + problem.get())
                    .withRemedy(
                            "Create it again. SHOW_INITIAL_ROWS = TRUE starts it with all the rows that there are.");
        }
        this.source =
                new TrackedSource(context.objects().byId(definition.source()).orElseThrow(), context);
        // Only consumption changes a stream inside a transaction, which then goes on seeing the same rows.
        boolean consumed = stream.version() == 0;
        this.from = consumed ? definition.previous() : definition.offset();
        this.to = consumed ? definition.offset() : end();
    }

    static OpenStream named(Name name, StatementContext context) {
        return new OpenStream(context.require(StreamDefinition.KIND, name), context);
    }

    /** Returns why a stream is stale, if it is. */
    static Optional<String> problem(StreamDefinition definition, StatementContext context) {
        if (context.objects().byId(definition.source()).isEmpty()) {
            return Optional.of("its base " + definition.sourceKind().toLowerCase(Locale.ROOT) + " "
                    + definition.sourceName() + " was dropped or replaced");
        } else if (definition.offset().versions().keySet().stream()
                .anyMatch(id -> context.objects().byId(id).isEmpty())) {
            return Optional.of("a base table of its view was dropped or replaced");
        }
        return context.now().isAfter(definition.staleAfter())
                ? Optional.of("it was not consumed by " + definition.staleAfter())
                : Optional.empty();
    }

    private StreamOffset end() {
        if (from.initial()) {
            return new StreamOffset(from.point(), from.versions(), false);
        }
        HistoryPoint start = context.transaction().start();
        if (from.point().commit().orElse(0) > start.commit().orElseThrow()) {
            // Another consumer has gone past the point up to which this transaction reads.
            throw Conflicts.on(stream.title());
        }
        return new StreamOffset(
                start,
                source.versions(
                        table -> context.transaction().tables().timelines().committedBy(table, start)),
                false);
    }

    CatalogObject<StreamDefinition> object() {
        return stream;
    }

    StreamOffset from() {
        return from;
    }

    StreamOffset to() {
        return to;
    }

    Relation rows() {
        return rows(from, to);
    }

    Relation rows(StreamOffset start, StreamOffset end) {
        return new ChangeRows("stream " + stream.name(), source, range(start, end));
    }

    private ChangeRange range(StreamOffset start, StreamOffset end) {
        return new ChangeRange(stream.definition().mode(), start.versions(), end.versions(), start.initial());
    }

    /** A dry run reads no manifest and renews no stream, so it answers that there may be changes. */
    boolean hasData() {
        if (context.isDryRun()) {
            return true;
        }
        boolean changed = source.mayHaveChanged(range(from, to));
        if (!changed && stream.version() != 0 && isDueForRenewal()) {
            // In a commit of its own, as the statement that asks is only a query.
            context.engine().catalog().autocommit(context.session().role(), transaction -> {
                transaction
                        .objects()
                        .byId(StreamDefinition.KIND, stream.id())
                        .filter(same -> same.version() == stream.version())
                        .ifPresent(same -> store(same, same.definition().moved(from, from, staleAfter()), transaction));
                return true;
            });
        }
        return changed;
    }

    /** Stages the move of the offset, which commits only if no other consumer has moved it. */
    void advance(StreamOffset end) {
        boolean moves = from.initial() || !end.versions().equals(from.versions());
        if (moves || isDueForRenewal()) {
            store(stream, stream.definition().moved(from, end, staleAfter()), context.transaction());
        }
    }

    private Instant staleAfter() {
        return context.now().plus(source.retention());
    }

    private boolean isDueForRenewal() {
        return staleAfter().isAfter(stream.definition().staleAfter().plus(RENEWAL));
    }

    static void store(CatalogObject<StreamDefinition> stream, StreamDefinition definition, Transaction transaction) {
        transaction.objects().update(stream.withDefinition(definition));
        pin(stream.withDefinition(definition), transaction);
    }

    /** Keeps the snapshots at the offset, and all after them, until the stream is stale. */
    static void pin(CatalogObject<StreamDefinition> stream, Transaction transaction) {
        StreamDefinition definition = stream.definition();
        definition
                .offset()
                .versions()
                .forEach((table, snapshot) -> Pins.of(transaction)
                        .hold(new Pins.Pin(stream.id(), table, snapshot, Optional.of(definition.staleAfter()))));
    }
}
