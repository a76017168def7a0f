package dev.firn.external.internal.notification;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one external table or pipe up with its files. The inbox is cleared only after the work has committed, so a
 * process that dies between the two leaves a repeat, which finds nothing to do.
 *
 * @param interval between listings
 */
record SubscriberJob<T>(
        SubscriberKind<T> subscribers,
        CatalogObject<T> object,
        EventInbox inbox,
        Duration interval,
        StatementRunner runner)
        implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(SubscriberJob.class);

    /** Lets a burst of events share a commit. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final Duration RETRY = Duration.ofSeconds(10);

    static <T> List<Job> all(SubscriberKind<T> subscribers, StatementRunner runner) {
        return runner.run(
                StatementHandler.Effect.READ,
                context -> context.objects().list(subscribers.kind()).stream()
                        .flatMap(object -> subscribers.subscription(object.definition()).stream()
                                .<Job>map(subscription -> new SubscriberJob<>(
                                        subscribers,
                                        object,
                                        EventInbox.of(object, context),
                                        subscription.interval(context.objects()),
                                        runner)))
                        .toList());
    }

    @Override
    public String name() {
        return object.kind().toLowerCase(Locale.ROOT).replace(' ', '-') + "/" + object.name();
    }

    @Override
    public Optional<Instant> nextDue(Optional<Instant> lastRun) {
        Instant wanted = inbox.paths().isEmpty() && inbox.fault().isEmpty() ? inbox.nextListing(interval) : Instant.MIN;
        Duration pause = inbox.fault().isPresent() ? RETRY : PAUSE;
        Instant allowed = lastRun.filter(last -> !interval.isZero())
                .map(last -> last.plus(pause))
                .orElse(Instant.MIN);
        return Optional.of(wanted.isAfter(allowed) ? wanted : allowed);
    }

    /** A single run always lists the files, because no process may have been receiving events. */
    @Override
    public Job once() {
        return new SubscriberJob<>(subscribers, object, inbox, Duration.ZERO, runner);
    }

    @Override
    public void run(Lease lease) {
        run(lease, warning -> {});
    }

    @Override
    public void run(Lease lease, Consumer<String> warnings) {
        Instant start = runner.run(StatementHandler.Effect.READ, StatementContext::now);
        boolean lists = interval.isZero()
                || inbox.fault().isPresent()
                || !inbox.nextListing(interval).isAfter(start);
        List<String> leftOut;
        try {
            leftOut = subscribers.catchUp(
                    object,
                    lists
                            ? Optional.empty()
                            : Optional.of(List.copyOf(inbox.paths().keySet())),
                    runner,
                    lease);
        } catch (FirnException e) {
            if (e.code() != ErrorCode.CANCELLED) {
                note(now -> now.failed(new EventInbox.Remark(start, e.problem())));
            }
            throw e;
        }
        leftOut.forEach(warnings);
        leftOut.forEach(sentence -> LOG.warn("{}: {}", object.title(), sentence));
        note(now -> now.after(
                inbox,
                Optional.of(start).filter(at -> lists),
                leftOut.stream().findFirst().map(text -> new EventInbox.Remark(start, text))));
    }

    private void note(UnaryOperator<EventInbox> change) {
        runner.run(StatementHandler.Effect.WRITE, context -> {
            context.objects().byId(object.id()).ifPresent(present -> EventInbox.change(present, context, change));
            return true;
        });
    }
}
