package dev.firn.statement.spi.travel;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.List;

/** UNDROP. */
public final class Undrop {
    private Undrop() {}

    /** Adds the statement under each spelling of a kind. */
    public static void install(Registry registry, ObjectKind<?> kind, List<String> spellings) {
        for (String spelling : spellings) {
            registry.statement(
                    Statement.OnObject.class,
                    StatementHandler.Effect.DEFINE,
                    (undrop, context) -> execute(kind, undrop, context),
                    "UNDROP " + spelling);
        }
    }

    private static Result execute(ObjectKind<?> kind, Statement.OnObject undrop, StatementContext context) {
        if (undrop.ifExists() || undrop.restrict()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("UNDROP takes a name and nothing else")
                    .at(undrop.position());
        }
        Name name = context.qualify(kind, undrop.name());
        try {
            context.rights().require(context.transaction().tables().dropped().undrop(kind, name), Privilege.OWNERSHIP);
        } catch (FirnException e) {
            throw e.at(undrop.name().position());
        }
        return Result.status(kind.title() + " " + name.last() + " successfully restored.");
    }
}
