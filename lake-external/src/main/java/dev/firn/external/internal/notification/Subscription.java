package dev.firn.external.internal.notification;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.external.internal.ObjectLink;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.volume.spi.location.QueueAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * How an external table or a pipe learns of files. Events only make it learn sooner. The folder is also listed at
 * intervals, so a lost event loses no file.
 *
 * @param integration the way by which its events are meant to come, which makes listings rare
 * @param pollSeconds between listings
 */
public record Subscription(Optional<ObjectLink> integration, Optional<Integer> pollSeconds) {
    public static final Subscription POLLING = new Subscription(Optional.empty(), Optional.empty());

    private static final Duration WITHOUT_EVENTS = Duration.ofSeconds(30);
    private static final Duration WITH_EVENTS = Duration.ofMinutes(15);
    private static final int LONGEST_SECONDS = 86_400;

    /** Returns this with what INTEGRATION and POLL_INTERVAL_SECONDS say. */
    public Subscription with(Options options, StatementContext context) {
        if (options.value("AWS_SNS_TOPIC").isPresent()) {
            throw ErrorCode.UNSUPPORTED
                    .error("AWS_SNS_TOPIC is not supported")
                    .at(options.position("AWS_SNS_TOPIC"))
                    .withRemedy(
                            "Subscribe an SQS queue to the topic, and name its notification integration in INTEGRATION.");
        }
        return new Subscription(
                options.name("INTEGRATION")
                        .map(name -> ObjectLink.to(context.require(NotificationIntegration.KIND, name)))
                        .or(this::integration),
                pollSeconds(options).or(this::pollSeconds));
    }

    /** Returns the subscription that a spec gives, with the old one's link if that leads to the same integration. */
    public static Subscription of(
            Optional<Name> integration, Optional<Duration> poll, Optional<Subscription> old, StatementContext context) {
        if (poll.filter(time -> time.toNanosPart() != 0 || time.toSeconds() < 1 || time.toSeconds() > LONGEST_SECONDS)
                .isPresent()) {
            throw ErrorCode.INVALID_OPTION.error("The poll interval must be whole seconds, from one second to one day");
        }
        return new Subscription(
                integration.map(name -> ObjectLink.to(
                        NotificationIntegration.KIND,
                        name,
                        old.flatMap(Subscription::integration),
                        Position.NONE,
                        context)),
                poll.map(time -> (int) time.toSeconds()));
    }

    /** Writes the options that {@link #with} reads. */
    public static void write(Optional<Name> integration, Optional<Duration> poll, DdlWriter ddl) {
        ddl.option("INTEGRATION", integration.map(Name::toString))
                .option("POLL_INTERVAL_SECONDS", poll.map(Duration::toSeconds));
    }

    /** Returns the present name of the integration, as a spec takes it. */
    public Optional<String> integrationName(StatementContext context) {
        return integration.map(link -> link.currentName(context.objects()).toString());
    }

    public Optional<Duration> pollInterval() {
        return pollSeconds.map(Duration::ofSeconds);
    }

    static Optional<Integer> pollSeconds(Options options) {
        return options.integer("POLL_INTERVAL_SECONDS", 1, LONGEST_SECONDS);
    }

    /** Returns the queue's URL or the webhook's path, unless the integration is disabled or gone. */
    public Optional<String> channel(CatalogObjects objects) {
        return integration
                .flatMap(link -> link.find(NotificationIntegration.KIND, objects))
                .filter(object -> object.definition().enabled())
                .map(object -> object.definition()
                        .queue()
                        .map(QueueAddress::url)
                        .orElseGet(() -> Notifications.WEBHOOKS + object.name()));
    }

    Duration interval(CatalogObjects objects) {
        return pollInterval().orElseGet(() -> channel(objects).isPresent() ? WITH_EVENTS : WITHOUT_EVENTS);
    }
}
