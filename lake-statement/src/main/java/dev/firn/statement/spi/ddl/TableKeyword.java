package dev.firn.statement.spi.ddl;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.Optional;

/** Passes ALTER, DROP or DESCRIBE TABLE on to another kind's handler, if it names an object of a kind that answers to TABLE. */
public final class TableKeyword {
    private TableKeyword() {}

    /** Returns a handler of ALTER TABLE that passes such tables on. */
    public static StatementHandler<Statement.Alter> alter(StatementHandler<Statement.Alter> own) {
        return (alter, context) -> otherKind(alter, alter.name(), context)
                .map(kind -> run(
                        new Statement.Alter(kind, alter.names(), alter.ifExists(), alter.action(), alter.position()),
                        context))
                .orElseGet(() -> own.execute(alter, context));
    }

    /** Returns a handler of DROP TABLE or DESCRIBE TABLE that passes such tables on. */
    public static StatementHandler<Statement.OnObject> onObject(StatementHandler<Statement.OnObject> own) {
        return (bare, context) -> otherKind(bare, bare.name(), context)
                .map(kind -> run(
                        new Statement.OnObject(
                                bare.verb(),
                                kind,
                                bare.name(),
                                bare.signature(),
                                bare.ifExists(),
                                bare.restrict(),
                                bare.position()),
                        context))
                .orElseGet(() -> own.execute(bare, context));
    }

    private static Optional<String> otherKind(
            Statement.Definition statement, ObjectName name, StatementContext context) {
        return context.findAny(Kinds.TABLE, name)
                .map(CatalogObject::kind)
                .filter(kind -> statement.kind().equals("TABLE")
                        && ObjectTypes.of(context)
                                .named(kind)
                                .filter(ObjectType::isCalledTable)
                                .isPresent());
    }

    private static Result run(Statement statement, StatementContext context) {
        return context.engine().registry().command(statement).handler().execute(statement, context);
    }
}
