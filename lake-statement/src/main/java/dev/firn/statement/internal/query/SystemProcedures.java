package dev.firn.statement.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * System functions that change the lakehouse. One runs as a statement of its own, {@code SELECT f(...)}, and nowhere
 * else: an expression may be bound twice, stored in a view, or only explained.
 */
final class SystemProcedures {
    private final Registry registry;

    private record Invoked(Registry.Procedure procedure, Node.Call call, String label) {}

    SystemProcedures(Registry registry) {
        this.registry = registry;
        registry.functions((name, context) -> registry.findProcedure(name).map(unused -> {
            throw ErrorCode.INVALID_STATEMENT
                    .error(name + " changes the lakehouse, so it cannot be part of a query")
                    .withRemedy("Run it alone: SELECT " + name + "(...).");
        }));
    }

    StatementHandler.Effect effect(Statement.Select select) {
        return invoked(select.query()).isPresent() ? StatementHandler.Effect.DEFINE : StatementHandler.Effect.READ;
    }

    /** Runs the procedure, if the statement is the call of one. */
    Optional<Result> run(Statement.Select select, StatementContext context) {
        return invoked(select.query()).map(invoked -> {
            Node.Call call = invoked.call();
            try {
                String answer = invoked.procedure().run(context.binder().arguments(call), context);
                return new Listing<String>().text(invoked.label(), text -> text).result(List.of(answer));
            } catch (FirnException e) {
                throw e.at(call.position());
            }
        });
    }

    private Optional<Invoked> invoked(Query query) {
        if (!(query instanceof Query.Select select) || !isOneValue(select)) {
            return Optional.empty();
        }
        Query.Item item = select.items().get(0);
        String label = item.alias().map(Identifier::name).orElse(item.text().toUpperCase(Locale.ROOT));
        return item.value() instanceof Node.Call call && call.modifiers().equals(Node.Modifiers.NONE)
                ? registry.findProcedure(call.name()).map(procedure -> new Invoked(procedure, call, label))
                : Optional.empty();
    }

    private static boolean isOneValue(Query.Select select) {
        return select.items().size() == 1
                && select.from().isEmpty()
                && select.groupBy().equals(Query.GroupBy.NONE)
                && select.where().or(select::having).or(select::qualify).isEmpty();
    }
}
