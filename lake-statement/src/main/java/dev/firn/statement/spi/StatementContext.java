package dev.firn.statement.spi;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.session.SessionState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What one run of a statement works with.
 *
 * @param session a copy, which a handler may change: it becomes the session's state if the statement commits
 * @param now the start of the statement
 * @param reads records each relation and stage that the statement opens
 */
public record StatementContext(
        LakehouseParts engine,
        SessionState session,
        Transaction transaction,
        Workspace workspace,
        String queryId,
        Instant now,
        StatementReads reads) {

    /** Returns this context for work in another transaction. */
    public StatementContext with(Transaction other) {
        return new StatementContext(engine, session, other, workspace, queryId, now, reads);
    }

    /** Returns this context for work under other session state, such as that of a stored definition. */
    public StatementContext with(SessionState other) {
        return new StatementContext(engine, other, transaction, workspace, queryId, now, reads);
    }

    /** Returns this context with an empty record of reads, for a step whose errors are screened by themselves. */
    public StatementContext withOwnReads() {
        return new StatementContext(engine, session, transaction, workspace, queryId, now, new StatementReads());
    }

    /** Returns this context with another value for CURRENT_TIMESTAMP. */
    public StatementContext at(Instant time) {
        return new StatementContext(engine, session, transaction, workspace, queryId, time, reads);
    }

    /** Returns this context with a workspace on the session's warehouse. Otherwise plans run on the embedded one. */
    public StatementContext onWarehouse() {
        Workspace chosen = ChosenWarehouse.of(session.warehouse(), this).open(workspace, this);
        return new StatementContext(engine, session, transaction, chosen, queryId, now, reads);
    }

    /** Returns this context with the rights of an object's owner, for working with its definition. */
    public StatementContext asOwnerOf(CatalogObject<?> object) {
        return with(session.withRightsOf(Actor.ofRole(object.owner())));
    }

    /** Returns this context without any check of privileges, for a step whose result the caller is entitled to. */
    public StatementContext unchecked() {
        return with(session.withRightsOf(Actor.SYSTEM));
    }

    /**
     * Returns the objects as the session sees them: with its temporary ones, and behind its {@link #rights}. Listings
     * leave out what is hidden from it, so work that must find every object uses the transaction's.
     */
    public CatalogObjects objects() {
        CatalogObjects lasting = transaction.objects().guardedBy(rights());
        return session.temporaries() == SessionState.Temporaries.HIDDEN ? lasting : lasting.seenBy(session.id());
    }

    public Rights rights() {
        return Rights.of(transaction, session.actor());
    }

    /** Returns the objects of a kind on which the session has a privilege, in name order. */
    public <T> List<CatalogObject<T>> permitted(ObjectKind<T> kind, Privilege needed) {
        Rights rights = rights();
        return objects().list(kind).stream()
                .filter(object -> rights.has(object, needed))
                .toList();
    }

    /** Returns the events about the objects, dropped ones included, on which the session has a privilege. */
    public <T> List<T> history(History.Topic<T> topic, Privilege needed) {
        Rights rights = rights();
        UncheckedObjects all = transaction.objects();
        return transaction
                .history()
                .read(
                        topic,
                        id -> all.liveOrDropped(id)
                                .map(object -> rights.has(object, needed))
                                .orElseGet(rights::seesAll));
    }

    /** As {@link #require(ObjectKind, ObjectName)}, which any privilege satisfies, for a use that takes a certain one. */
    public <T> CatalogObject<T> require(ObjectKind<T> kind, ObjectName name, Privilege needed) {
        try {
            return require(kind, name.name(), needed);
        } catch (FirnException e) {
            throw e.at(name.position());
        }
    }

    /** Returns the object that a name from a spec or a typed call stands for, if the session has any privilege on it. */
    public <T> CatalogObject<T> require(ObjectKind<T> kind, Name name) {
        return objects().require(kind, session.qualify(kind, name));
    }

    /** As the other, for a use that takes a certain privilege. */
    public <T> CatalogObject<T> require(ObjectKind<T> kind, Name name, Privilege needed) {
        CatalogObject<T> object = require(kind, name);
        rights().require(object, needed);
        return object;
    }

    /**
     * Tells whether the statement is only being checked, in a transaction that never commits. It then binds and stages
     * definitions as ever, but reads no rows, lists or writes no files, and calls no other system.
     */
    public boolean isDryRun() {
        return session.isDryRun();
    }

    /** Does the part of a statement that moves rows or files, unless this is a {@linkplain #isDryRun dry run}. */
    public Result unlessDryRun(Supplier<Result> work) {
        return isDryRun() ? Result.done() : work.get();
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
            return require(kind, name.name());
        } catch (FirnException e) {
            throw e.at(name.position());
        }
    }

    /** Returns the object that a name stands for in a kind's name space, whatever its own kind is. */
    public Optional<CatalogObject<?>> findAny(ObjectKind<?> kind, ObjectName name) {
        return objects().findAny(kind, qualify(kind, name));
    }

    /** As {@link #findAny}, but fails saying which part of the name is wrong. */
    public CatalogObject<?> requireAny(ObjectKind<?> kind, ObjectName name) {
        return objects().requireAny(kind, qualify(kind, name));
    }
}
