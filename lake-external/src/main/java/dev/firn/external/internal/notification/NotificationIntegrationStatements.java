package dev.firn.external.internal.notification;

import static dev.firn.external.internal.notification.NotificationIntegration.KIND;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import dev.firn.statement.spi.ddl.StorageOptions;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.QueueAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statements of notification integrations. */
final class NotificationIntegrationStatements {
    private static final int POLL_SECONDS = 5;

    private NotificationIntegrationStatements() {}

    static void install(Registry registry) {
        ObjectType.of(
                        new DefinitionService<>(KIND),
                        SqlAdapter.ofOptions(
                                NotificationIntegrationStatements::read, NotificationIntegrationStatements::write))
                .alter(NotificationIntegrationStatements::alter)
                .show(NotificationIntegrationStatements::show)
                .describe(NotificationIntegrationStatements::describe)
                .install(registry);
    }

    private static void write(NotificationIntegration integration, DdlWriter ddl) {
        ddl.clause("TYPE = QUEUE")
                .clause("NOTIFICATION_PROVIDER = " + integration.provider())
                .option("ENABLED", integration.enabled());
        integration.queue().ifPresent(queue -> {
            Optional<AssumedRole> role = Optional.ofNullable(queue.role());
            ddl.option("AWS_SQS_URL", queue.url())
                    .option("AWS_SQS_ROLE_ARN", role.map(AssumedRole::arn))
                    .option("AWS_SQS_EXTERNAL_ID", role.map(AssumedRole::externalId))
                    .option("POLL_INTERVAL_SECONDS", integration.pollSeconds());
            StorageOptions.write(queue.credentials(), ddl);
        });
    }

    private static NotificationIntegration read(Options options, StatementContext context) {
        requireOneOf(options, "TYPE", "QUEUE");
        requireOneOf(options, "DIRECTION", "INBOUND");
        String provider = requireOneOf(options, "NOTIFICATION_PROVIDER", "AWS_SQS", "WEBHOOK")
                .orElseThrow(() -> options.missing("NOTIFICATION_PROVIDER"));
        NotificationIntegration bare = new NotificationIntegration(
                true,
                provider.equals("AWS_SQS") ? Optional.of(queue(options, Optional.empty(), context)) : Optional.empty(),
                POLL_SECONDS);
        return set(bare, options);
    }

    private static Optional<String> requireOneOf(Options options, String name, String... built) {
        Optional<String> word = options.keyword(name);
        if (word.isPresent() && !List.of(built).contains(word.get())) {
            throw ErrorCode.UNSUPPORTED
                    .error("This " + name + " of a notification integration is not supported")
                    .at(options.position(name))
                    .withRemedy("Firn receives the events of buckets, with " + name + " = " + String.join(" or ", built)
                            + ".");
        }
        return word;
    }

    private static QueueAddress queue(Options options, Optional<QueueAddress> old, StatementContext context) {
        if (options.value("AWS_SQS_ARN").isPresent()) {
            throw options.invalid("AWS_SQS_ARN", "does not say which server has the queue")
                    .withRemedy("Give AWS_SQS_URL.");
        }
        String url = options.text("AWS_SQS_URL")
                .or(() -> old.map(QueueAddress::url))
                .orElseThrow(() -> options.missing("AWS_SQS_URL"));
        Optional<AssumedRole> role = options.text("AWS_SQS_ROLE_ARN")
                .map(arn ->
                        new AssumedRole(arn, options.text("AWS_SQS_EXTERNAL_ID").orElse(null)))
                .or(() -> old.map(QueueAddress::role));
        QueueAddress queue = new QueueAddress(
                url,
                StorageOptions.credentials(options)
                        .or(() -> old.map(QueueAddress::credentials))
                        .orElse(null),
                role.orElse(null));
        if (!old.equals(Optional.of(queue))) {
            context.rights().process().requireKeys(queue.credentials());
        }
        return queue;
    }

    private static NotificationIntegration set(NotificationIntegration old, Options options) {
        return new NotificationIntegration(
                options.flag("ENABLED").orElse(old.enabled()),
                old.queue(),
                old.queue().flatMap(queue -> Subscription.pollSeconds(options)).orElse(old.pollSeconds()));
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(KIND, alter, context, object -> {
            if (!(alter.action() instanceof Alteration.Set set)) {
                AlterStatements.move(KIND, object, alter, context);
                return;
            }
            Options options = new Options(set.options(), alter.position());
            NotificationIntegration old = object.definition();
            NotificationIntegration moved = new NotificationIntegration(
                    old.enabled(), old.queue().map(queue -> queue(options, old.queue(), context)), old.pollSeconds());
            AlterStatements.update(object.withDefinition(set(moved, options)), options, context);
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return new Listing<CatalogObject<NotificationIntegration>>()
                .text("name", each -> each.name().last())
                .text("type", each -> "QUEUE - " + each.definition().provider())
                .text("category", each -> "NOTIFICATION")
                .text("enabled", each -> each.definition().enabled())
                .text("comment", CatalogObject::comment)
                .instant("created_on", CatalogObject::createdOn)
                .result(ShowFilter.objects(KIND, show, context));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        CatalogObject<NotificationIntegration> object = context.require(KIND, describe.name());
        NotificationIntegration integration = object.definition();
        Map<String, Object> properties = new LinkedHashMap<>();
        properties.put("ENABLED", integration.enabled());
        properties.put("NOTIFICATION_PROVIDER", integration.provider());
        properties.put("DIRECTION", "INBOUND");
        integration.queue().ifPresent(queue -> {
            properties.put("AWS_SQS_URL", queue.url());
            Optional.ofNullable(queue.role()).ifPresent(role -> properties.put("AWS_SQS_ROLE_ARN", role.arn()));
            properties.put("POLL_INTERVAL_SECONDS", integration.pollSeconds());
        });
        properties.put("COMMENT", object.comment());
        return new Listing<Map.Entry<String, Object>>()
                .text("property", Map.Entry::getKey)
                .text("property_type", each -> each.getValue().getClass().getSimpleName())
                .text("property_value", Map.Entry::getValue)
                .result(List.copyOf(properties.entrySet()));
    }
}
