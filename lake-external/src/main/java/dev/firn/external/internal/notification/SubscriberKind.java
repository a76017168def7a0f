package dev.firn.external.internal.notification;

import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.session.SessionState;
import java.util.List;
import java.util.Optional;

/** A kind of object that follows the files below a URL. */
public interface SubscriberKind<T> {
    ObjectKind<T> kind();

    /** Returns how an object learns of files; nothing while it does not follow them by itself. */
    Optional<Subscription> subscription(T definition);

    /** Returns what the URLs of an object's files start with. */
    String prefix(T definition);

    /**
     * Takes in what has changed, in transactions of its own. It goes by what the storage holds now, and by what the
     * object has committed, so it can be repeated at will.
     *
     * @param paths the files to look at, after the {@link #prefix}; absent for all
     * @return a sentence about each file that has been left out for the first time
     */
    List<String> catchUp(CatalogObject<T> object, Optional<List<String>> paths, StatementRunner runner, Lease lease);

    /** Returns the session state in which an object does its own work: its schema is current, and so is its owner. */
    static SessionState owning(CatalogObject<?> object, StatementContext context) {
        SessionState state = context.session().beside(object.name());
        state.useRole(object.owner());
        return state;
    }
}
