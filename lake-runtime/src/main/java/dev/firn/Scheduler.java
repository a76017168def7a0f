package dev.firn;

/**
 * Runs a lakehouse's jobs as they fall due, on threads of its own, which keep the JVM alive until it is closed. This
 * interface is for calling, not for implementing.
 *
 * @see Lakehouse#startScheduler
 */
public interface Scheduler extends AutoCloseable {
    /**
     * Starts no more jobs, gives the running ones five seconds to end, cancels the rest, and frees their leases for other
     * processes. Closing the lakehouse does this too.
     */
    @Override
    void close();
}
