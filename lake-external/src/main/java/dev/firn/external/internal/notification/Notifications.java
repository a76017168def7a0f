package dev.firn.external.internal.notification;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.volume.spi.location.Urls;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Brings the events of buckets to every external table and pipe whose files they are about. */
public final class Notifications {
    /** The path at which {@code firn serve} takes webhooks, before the name of the integration. */
    public static final String WEBHOOKS = "/notifications/";

    private final List<SubscriberKind<?>> kinds;

    public Notifications(List<SubscriberKind<?>> kinds) {
        this.kinds = kinds;
    }

    public void install(Registry registry) {
        NotificationIntegrationStatements.install(registry);
        registry.jobs(this::queues);
        kinds.forEach(kind -> registry.jobs(runner -> SubscriberJob.all(kind, runner)));
    }

    private List<Job> queues(StatementRunner runner) {
        return runner
                .run(StatementHandler.Effect.READ, context -> context.objects().list(NotificationIntegration.KIND))
                .stream()
                .filter(integration -> integration.definition().enabled())
                .flatMap(integration -> integration.definition().queue().stream()
                        .<Job>map(address -> new QueueJob(integration, address, this, false, runner)))
                .toList();
    }

    /** Takes the body of a webhook, and returns how many objects it concerns. Their jobs do the rest. */
    public int receive(Name name, String body, StatementContext context) {
        CatalogObject<NotificationIntegration> integration = context.require(NotificationIntegration.KIND, name);
        if (!integration.definition().enabled()
                || integration.definition().queue().isPresent()) {
            throw integration.error(ErrorCode.INVALID_STATE, "is disabled, or is not a webhook");
        }
        return deliver(
                FileEvent.parse(body)
                        .orElseThrow(() -> ErrorCode.MALFORMED_DATA.error("The body is not a bucket's event")),
                context);
    }

    int deliver(List<FileEvent> events, StatementContext context) {
        return events.isEmpty()
                ? 0
                : kinds.stream()
                        .mapToInt(kind -> deliver(events, kind, context))
                        .sum();
    }

    private static <T> int deliver(List<FileEvent> events, SubscriberKind<T> kind, StatementContext context) {
        int told = 0;
        for (CatalogObject<T> object : context.transaction().objects().list(kind.kind())) {
            Set<String> paths =
                    kind.subscription(object.definition()).map(active -> kind.prefix(object.definition())).stream()
                            .flatMap(prefix -> events.stream().flatMap(event -> event.after(prefix).stream()))
                            .filter(path -> !path.endsWith("/"))
                            .collect(Collectors.toSet());
            if (!paths.isEmpty()) {
                EventInbox.change(
                        object,
                        context,
                        inbox -> inbox.with(
                                Optional.of(paths).filter(Notifications::canBeAskedFor), Optional.of(context.now())));
                told++;
            }
        }
        return told;
    }

    /** A key may hold what no path may, such as {@code ..}. Only a listing reaches those. */
    private static boolean canBeAskedFor(Set<String> paths) {
        try {
            paths.forEach(Urls::relative);
            return true;
        } catch (FirnException e) {
            return false;
        }
    }
}
