package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.internal.notification.NotificationIntegration;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.List;

/** ALTER, DESCRIBE and DROP INTEGRATION, which leave out the kind: each runs as the statement of the kind that has the name. */
final class AnyIntegration {
    private static final List<ObjectKind<?>> KINDS =
            List.of(StorageIntegration.KIND, NotificationIntegration.KIND, CatalogIntegration.KIND);

    private AnyIntegration() {}

    static void install(Registry registry) {
        registry.statement(
                Statement.OnObject.class,
                StatementHandler.Effect.READ,
                AnyIntegration::onObject,
                "DESCRIBE INTEGRATION");
        registry.statement(
                Statement.OnObject.class, StatementHandler.Effect.DEFINE, AnyIntegration::onObject, "DROP INTEGRATION");
        registry.statement(
                Statement.Alter.class,
                StatementHandler.Effect.DEFINE,
                (alter, context) -> run(
                        new Statement.Alter(
                                kind(alter.name(), context),
                                alter.names(),
                                alter.ifExists(),
                                alter.action(),
                                alter.position()),
                        context),
                "ALTER INTEGRATION");
    }

    private static Result onObject(Statement.OnObject on, StatementContext context) {
        return run(
                new Statement.OnObject(
                        on.verb(),
                        kind(on.name(), context),
                        on.name(),
                        on.signature(),
                        on.ifExists(),
                        on.restrict(),
                        on.position()),
                context);
    }

    private static String kind(ObjectName name, StatementContext context) {
        List<String> kinds = KINDS.stream()
                .filter(kind -> context.findAny(kind, name).isPresent())
                .map(ObjectKind::label)
                .toList();
        if (kinds.size() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME
                    .error("Several integrations are named " + name.name())
                    .at(name.position())
                    .withRemedy("Write " + String.join(" or ", kinds) + ".");
        }
        return kinds.isEmpty() ? StorageIntegration.KIND.label() : kinds.get(0);
    }

    private static Result run(Statement statement, StatementContext context) {
        return context.engine().registry().command(statement).handler().execute(statement, context);
    }
}
