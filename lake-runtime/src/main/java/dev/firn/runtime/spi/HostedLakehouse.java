package dev.firn.runtime.spi;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.served.ServedDatabases;
import dev.firn.runtime.spi.metrics.MeterSource;
import java.util.List;
import java.util.Optional;

/** An open lakehouse as the server, the command and the JDBC driver see it. */
public interface HostedLakehouse extends Lakehouse, MeterSource {
    /** Returns this view of a lakehouse that {@link Lakehouse#open} has returned. */
    static HostedLakehouse of(Lakehouse lake) {
        if (lake instanceof HostedLakehouse hosted) {
            return hosted;
        }
        throw ErrorCode.INVALID_ARGUMENT.error("The lakehouse must be one that Lakehouse.open has returned");
    }

    /** Returns where the lakehouse is, without any password that its URL holds. */
    String location();

    boolean isClosed();

    /** Returns whom a user's token stands for, if it is valid. */
    Optional<Actor> authenticate(String token);

    /** As {@link #authenticate(String)}, but only if the token is that user's. */
    Optional<Actor> authenticate(Name user, String token);

    /** Starts a session that may do what the actor may. */
    Session session(Actor actor);

    /**
     * Runs the due jobs that bring data in, and then refreshes dynamic tables whether or not they are due.
     *
     * @param names none for all that are not suspended
     */
    List<JobResult> refresh(List<Name> names);

    /** Takes the body of a bucket's webhook, on behalf of a notification integration. */
    void notify(Actor sender, Name integration, String body);

    /** Returns the lakehouse as other engines see it. */
    ServedDatabases served();
}
