package dev.firn.dynamic.internal.cost;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.RefreshTimings;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.sql.spi.plan.Plan;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the way of one refresh, by its {@linkplain CostModel estimates} and the table's {@link RefreshTimings}. */
public final class RefreshChooser {
    /** A time, in nanoseconds, that is not worth giving up the incremental way for. */
    private static final double MOMENT = 20e6;

    /** The share of the whole query's cost that may be spent beside it, to learn or to write less. */
    private static final double SPARE = 0.08;

    /** Above this share of the sources' rows, a large table's difference is expected to be too large to write as such. */
    private static final double SMALL_CHANGE = 0.05;

    private final RefreshMode mode;
    private final boolean isFirst;
    private final RefreshTimings timings;

    /** Tells whether a dynamic table or a stream reads the table's changes. */
    private final BooleanSupplier isFollowed;

    private final Clock clock;
    private final Instant started;
    private @Nullable Decision decision;

    /** How to bring the stored rows up to date. */
    private enum Way {
        INCREMENTAL,
        /** Run the query, and write the rows that differ. */
        DIFFERENCE,
        /** Run the query, and replace every row. */
        REPLACEMENT
    }

    /**
     * A way, and what it was chosen by.
     *
     * @param cost the estimate of that way, before any correction
     * @param isWhole false if the state went one way and the rows above it the other, or more was done than was estimated
     */
    private record Decision(Way way, Estimate estimate, double cost, RefreshChoice choice, boolean isWhole) {}

    /** Starts to time a refresh, whose query has this fingerprint. The timings of another query do not count. */
    public RefreshChooser(
            CatalogObject<DynamicTableDefinition> object, String fingerprint, Transaction transaction, Clock clock) {
        DynamicTableDefinition definition = object.definition();
        this.mode = definition.mode();
        this.isFirst = definition.frontier().isEmpty();
        this.timings = definition
                .frontier()
                .filter(last -> last.fingerprint().equals(fingerprint))
                .flatMap(last -> definition.status().timings())
                .orElse(RefreshTimings.NONE);
        this.isFollowed = () -> mode == RefreshMode.AUTO && Pins.of(transaction).isAnyOn(object);
        this.clock = clock;
        this.started = clock.instant();
    }

    /**
     * Tells whether to follow the sources' changes, and not run the whole query. Metadata counts a row as changed even if the query reads none of its changed
     * columns, so the sources' net change is computed first if that is cheap and may spare the whole query.
     */
    public boolean follows(BoundQuery query, StoredSizes sizes, DeltaDerivation derivation) {
        Function<Function<Plan.Scan, Delta>, Decision> given =
                changes -> decide(CostModel.of(query.plan(), query.groups(), sizes, changes));
        decision = given.apply(derivation::scan);
        double cancelling = decision.estimate().cancelling();
        if (decision.way() != Way.INCREMENTAL && cancelling > 0 && cancelling < SPARE * decision.cost()) {
            decision = given.apply(scan -> net(scan, derivation, true));
        }
        return decision.way() == Way.INCREMENTAL;
    }

    /** Decides again for the operators above the state, once that is up to date and its change is known. */
    public boolean followsAboveState(
            Plan plan, Optional<StoredGroups> groups, IcebergTable table, DeltaDerivation derivation) {
        Decision first = Objects.requireNonNull(decision);
        if (mode == RefreshMode.INCREMENTAL || !first.estimate().isTopInDoubt()) {
            return true;
        }
        StoredSizes sizes =
                new StoredSizes(table, operator -> Optional.empty(), Plan.Aggregate::input, join -> Optional.empty());
        Decision second = decide(CostModel.of(plan, groups, sizes, scan -> net(scan, derivation, false)));
        if (second.way() != Way.INCREMENTAL) {
            RefreshChoice choice = new RefreshChoice(
                    first.choice().incremental(),
                    first.choice().full(),
                    "The change of the state reaches many rows, so running the query over the state is cheaper");
            decision = new Decision(second.way(), first.estimate(), first.cost(), choice, false);
        }
        return second.way() == Way.INCREMENTAL;
    }

    /** Returns a scan's change. It cancels equal rows either of those in files, or of those that a state has computed. */
    private static Delta net(Plan.Scan scan, DeltaDerivation derivation, boolean inFiles) {
        Delta change = derivation.scan(scan);
        return change.isMixed()
                        && CostModel.statistics(change.added().orElseThrow()).isPresent() == inFiles
                ? derivation.settled(scan)
                : change;
    }

    private Decision decide(Estimate estimate) {
        double incremental = estimate.incremental().total();
        double full = estimate.full().total();
        boolean brief = Math.max(estimate.incremental().work(), estimate.full().work()) < MOMENT;
        Way whole = Way.REPLACEMENT;
        // What follows the table stays incremental only if the rows that stayed are left alone.
        if (estimate.difference() < Math.max(MOMENT, SPARE * full)
                || (estimate.changedRows() < SMALL_CHANGE * estimate.sourceRows()
                        && !brief
                        && isSlower(incremental, full)
                        && isFollowed.getAsBoolean())) {
            whole = Way.DIFFERENCE;
            full += estimate.difference();
        }
        boolean recomputes = mode != RefreshMode.INCREMENTAL && !brief && isSlower(incremental, full);
        Duration ofIncremental = Duration.ofNanos((long) timings.ofIncremental(incremental));
        Duration ofFull = Duration.ofNanos((long) timings.atSpeed(full));
        String reason;
        if (mode == RefreshMode.INCREMENTAL) {
            reason = "REFRESH_MODE is INCREMENTAL";
        } else if (brief) {
            reason = "Either way takes a moment";
        } else {
            reason = "About " + estimate.changedRows() + " source rows came or went, so running the whole query is "
                    + (recomputes ? "cheaper" : "not worth it");
        }
        return new Decision(
                recomputes ? whole : Way.INCREMENTAL,
                estimate,
                recomputes ? full : incremental,
                new RefreshChoice(ofIncremental, ofFull, reason),
                true);
    }

    private boolean isSlower(double incremental, double full) {
        return timings.ofIncremental(incremental) > timings.atSpeed(full + MOMENT);
    }

    /** Says that the refresh does work which was not estimated, so that its time corrects no later estimate. */
    public void exceedsEstimate() {
        Decision first = Objects.requireNonNull(decision);
        decision = new Decision(first.way(), first.estimate(), first.cost(), first.choice(), false);
    }

    /** Tells whether the whole query, if it was chosen, is to leave alone the rows that stay. */
    public boolean writesDifference() {
        return Objects.requireNonNull(decision).way() == Way.DIFFERENCE;
    }

    public String reason() {
        return choice().orElseThrow().reason();
    }

    /** Returns the choice, unless the refresh had none to make. */
    public Optional<RefreshChoice> choice() {
        return Optional.ofNullable(decision).map(Decision::choice);
    }

    /** Returns the table's timings with those of this refresh, which has left it with these rows. */
    public RefreshTimings timings(BoundQuery query, StoredSizes after) {
        Duration took = Duration.between(started, clock.instant());
        if (isFirst && query.isIncremental()) {
            Estimate estimate = CostModel.of(query.plan(), query.groups(), after, scan -> Delta.NONE);
            return timings.afterFull(estimate.full().total(), took);
        } else if (decision == null || !decision.isWhole()) {
            return timings;
        }
        return decision.way() == Way.INCREMENTAL
                ? timings.afterIncremental(decision.cost(), took)
                : timings.afterFull(decision.cost(), took).faded();
    }
}
