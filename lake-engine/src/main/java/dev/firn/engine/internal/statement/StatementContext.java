package dev.firn.engine.internal.statement;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.CatalogObjects;
import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.engine.internal.session.SessionState;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.bind.Binder;
import dev.firn.sql.internal.bind.Resolver;
import dev.firn.sql.internal.syntax.ObjectName;
import java.time.Instant;

/**
 * What one run of a statement works with.
 *
 * @param session a copy, which a handler may change: it becomes the session's state if the statement commits
 * @param now the start of the statement
 */
public record StatementContext(
        Engine engine,
        SessionState session,
        Transaction transaction,
        Workspace workspace,
        String queryId,
        Instant now) {

    /** Returns this context for work in another transaction. */
    public StatementContext with(Transaction other) {
        return new StatementContext(engine, session, other, workspace, queryId, now);
    }

    /** Returns this context for work under other session state, such as that of a stored definition. */
    public StatementContext with(SessionState other) {
        return new StatementContext(engine, other, transaction, workspace, queryId, now);
    }

    /** Returns this context for queries whose clock is to read another time. */
    public StatementContext at(Instant time) {
        return new StatementContext(engine, session, transaction, workspace, queryId, time);
    }

    /** Returns the objects as the session sees them, with its temporary ones. */
    public CatalogObjects objects() {
        return session.temporaries() == SessionState.Temporaries.HIDDEN
                ? transaction.objects()
                : transaction.objects().seenBy(session.id());
    }

    public Resolver resolver() {
        return new CatalogResolver(this);
    }

    public Binder binder() {
        return new Binder(resolver());
    }

    /** Completes a name from the session's current database and schema. */
    public Name qualify(ObjectKind<?> kind, ObjectName name) {
        try {
            return session.qualify(kind, name.name());
        } catch (FirnException e) {
            throw e.at(name.position());
        }
    }

    /** Returns the object that a name stands for, or fails at the name's position. */
    public <T> CatalogObject<T> require(ObjectKind<T> kind, ObjectName name) {
        try {
            return objects().require(kind, qualify(kind, name));
        } catch (FirnException e) {
            throw e.at(name.position());
        }
    }
}
