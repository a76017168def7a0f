package dev.firn.external.internal.notification;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.volume.spi.location.EventQueue;
import dev.firn.volume.spi.location.QueueAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Empties one SQS queue into the inboxes. A message is deleted only once they have committed. */
record QueueJob(
        CatalogObject<NotificationIntegration> integration,
        QueueAddress address,
        Notifications notifications,
        boolean now,
        StatementRunner runner)
        implements Job {
    /** Ends a run under a steady flow, so that what follows it in a single pass gets its turn. */
    private static final int MAX_BATCHES = 1000;

    @Override
    public String name() {
        return "notifications/" + integration.name();
    }

    @Override
    public Optional<Instant> nextDue(Optional<Instant> lastRun) {
        return Optional.of(lastRun.filter(last -> !now)
                .map(last -> last.plusSeconds(integration.definition().pollSeconds()))
                .orElse(Instant.MIN));
    }

    @Override
    public Job once() {
        return new QueueJob(integration, address, notifications, true, runner);
    }

    @Override
    public void run(Lease lease) {
        EventQueue queue = runner.run(StatementHandler.Effect.READ, context -> {
            LakehouseIdentity.of(context.transaction().staging()).requireOwn(integration);
            return context.engine().catalog().volumes().queue(address);
        });
        Set<String> foreign = new HashSet<>();
        for (int batch = 0; batch < MAX_BATCHES; batch++) {
            lease.renew();
            if (!forward(queue, foreign)) {
                break;
            }
        }
        if (!foreign.isEmpty()) {
            throw ErrorCode.MALFORMED_DATA
                    .error("The queue " + address.url()
                            + " holds messages that are not a bucket's events, and they were left there")
                    .on(integration.name())
                    .withRemedy("Give Firn a queue of its own.");
        }
    }

    /** Handles one batch, and tells whether it held anything other than unrecognised messages that were seen before. */
    private boolean forward(EventQueue queue, Set<String> foreign) {
        List<EventQueue.Delivery> understood = new ArrayList<>();
        List<FileEvent> events = new ArrayList<>();
        int seen = foreign.size();
        for (EventQueue.Delivery delivery : queue.receive()) {
            FileEvent.parse(delivery.body())
                    .ifPresentOrElse(
                            parsed -> {
                                events.addAll(parsed);
                                understood.add(delivery);
                            },
                            () -> foreign.add(delivery.body()));
        }
        runner.run(StatementHandler.Effect.WRITE, context -> notifications.deliver(events, context));
        queue.delete(understood);
        return !understood.isEmpty() || foreign.size() > seen;
    }
}
