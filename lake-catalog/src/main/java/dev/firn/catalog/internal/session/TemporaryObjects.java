package dev.firn.catalog.internal.session;

import dev.firn.api.Name;
import dev.firn.catalog.internal.Catalog;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Drops temporary objects when their session ends, or after its process has died. Thread-safe. */
public final class TemporaryObjects {
    private final Catalog catalog;
    private final SessionLocks locks;

    /** Every process that opens the lakehouse must give the same folder. */
    public TemporaryObjects(Catalog catalog, Path lockFolder) {
        this.catalog = catalog;
        this.locks = new SessionLocks(lockFolder);
    }

    /** Marks a session as live until {@link #end}. It must come before the commit of the session's first object. */
    public void begin(String session) {
        locks.hold(session);
    }

    /** Drops what a session created. If that fails, {@link #sweep} finds it later. */
    public void end(String session) {
        if (locks.isHeldHere(session)) {
            try {
                drop(session);
            } finally {
                locks.release(session);
            }
        }
    }

    /** Returns the names of what {@link #sweep} would drop. */
    public List<Name> abandoned() {
        return catalog.autocommit(
                Kinds.SYSADMIN,
                transaction -> deadSessions().stream()
                        .flatMap(session -> transaction.objects().temporariesOf(session).stream())
                        .map(CatalogObject::name)
                        .toList());
    }

    /** Drops the objects of sessions that are gone, never those of a live one, and returns their names. */
    public List<Name> sweep() {
        List<Name> dropped = new ArrayList<>();
        for (String session : deadSessions()) {
            dropped.addAll(drop(session));
            locks.release(session);
        }
        return dropped;
    }

    private List<String> deadSessions() {
        return catalog
                .autocommit(Kinds.SYSADMIN, transaction -> transaction.objects().sessionsWithTemporaries())
                .stream()
                .filter(session -> !locks.isLive(session))
                .toList();
    }

    private List<Name> drop(String session) {
        return catalog.autocommit(Kinds.SYSADMIN, transaction -> {
            List<CatalogObject<?>> objects = transaction.objects().temporariesOf(session);
            objects.forEach(transaction.objects()::drop);
            return objects.stream().map(CatalogObject::name).toList();
        });
    }
}
