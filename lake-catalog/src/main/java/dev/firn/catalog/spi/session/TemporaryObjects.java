package dev.firn.catalog.spi.session;

import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Drops temporary objects when their session ends, or after its process has died. Thread-safe. */
public final class TemporaryObjects {
    private final Catalog catalog;
    private final Liveness sessions;

    private TemporaryObjects(Catalog catalog, Liveness sessions) {
        this.catalog = catalog;
        this.sessions = sessions;
    }

    /** For a lakehouse on one machine. Every process that opens it must give the same folder. */
    public static TemporaryObjects withLocks(Catalog catalog, Path folder) {
        return new TemporaryObjects(catalog, new SessionLocks(folder));
    }

    /** For a lakehouse whose processes share nothing but the metastore. */
    public static TemporaryObjects withLeases(Catalog catalog) {
        return new TemporaryObjects(catalog, new SessionLeases(catalog::newStaging, catalog.clock()));
    }

    /** Marks a session as live until {@link #end}. It must come before the commit of the session's first object. */
    public void begin(String session) {
        sessions.hold(session);
    }

    /** Comes before each statement of a session, and fails if its objects have been swept. */
    public void renew(String session) {
        sessions.renew(session);
    }

    /** Drops what a session created. If that fails, {@link #sweep} finds it later. */
    public void end(String session) {
        if (sessions.isHeldHere(session)) {
            try {
                drop(session);
            } finally {
                sessions.release(session);
            }
        }
    }

    /** Returns the names of what {@link #sweep} would drop. */
    public List<Name> abandoned() {
        List<String> dead =
                owners().stream().filter(session -> !sessions.isLive(session)).toList();
        return catalog.autocommit(
                Kinds.SYSADMIN,
                transaction -> dead.stream()
                        .flatMap(session -> transaction.objects().temporariesOf(session).stream())
                        .map(CatalogObject::name)
                        .toList());
    }

    /** Drops the objects of sessions that are gone, never those of a live one, and returns their names. */
    public List<Name> sweep() {
        List<Name> dropped = new ArrayList<>();
        for (String session : owners()) {
            if (sessions.giveUp(session)) {
                dropped.addAll(drop(session));
            }
        }
        return dropped;
    }

    private Collection<String> owners() {
        return catalog.autocommit(
                Kinds.SYSADMIN, transaction -> transaction.objects().sessionsWithTemporaries());
    }

    private List<Name> drop(String session) {
        return catalog.autocommit(Kinds.SYSADMIN, transaction -> {
            List<CatalogObject<?>> objects = transaction.objects().temporariesOf(session);
            objects.forEach(transaction.objects()::drop);
            return objects.stream().map(CatalogObject::name).toList();
        });
    }
}
