package dev.firn;

import dev.firn.api.ScalarFunction;
import dev.firn.dynamic.RefreshReport;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An open lakehouse: a catalog, its volumes, and an engine that starts with the first query.
 *
 * <pre>{@code
 * try (Lakehouse lake = Lakehouse.open("./lakehouse");
 *         Session session = lake.session()) {
 *     session.execute("CREATE TABLE visits (page STRING, seconds INT)");
 * }
 * }</pre>
 *
 * <p>It is thread-safe and does no background work until {@link #startScheduler} is called. Several processes may open the same location. This interface is for
 * calling, not for implementing: it will gain methods.
 */
public interface Lakehouse extends AutoCloseable {
    /**
     * Opens a lakehouse, and makes it if there is none. {@code FIRN_*} variables apply.
     *
     * @param location a local folder, {@code s3://bucket/path}, or {@code jdbc:postgresql://host/database}
     */
    static Lakehouse open(String location) {
        return builder().open(location);
    }

    /** Returns a builder, for opening a lakehouse with settings. */
    static Builder builder() {
        return new Builder();
    }

    /** Starts a session in schema MAIN.PUBLIC, on DEFAULT_WH, as ACCOUNTADMIN. A session costs next to nothing. */
    Session session();

    /**
     * Starts a session as a user that CREATE USER has made, in that user's default role. It asks for no proof: whoever
     * can open the lakehouse can read its storage too.
     *
     * @param user read as SQL reads a name
     */
    Session session(String user);

    /**
     * Runs each job that is due, once, and waits for it: for cron or Airflow. A job that another process is running is
     * left to it. One that fails does not stop the others.
     *
     * @return the jobs that ran
     */
    List<JobResult> runDue();

    /**
     * Starts running jobs in the background as they fall due. Any number of processes may do so on one lakehouse: a job
     * runs in one of them, and another takes it over half a minute after that one has died. Failures go to
     * {@link System.Logger}.
     */
    Scheduler startScheduler();

    /** As {@link #startScheduler()}, but tells a listener of each job that has run, on that job's thread. */
    Scheduler startScheduler(Consumer<JobResult> listener);

    /**
     * Tells a listener of each refresh of a dynamic table that this process makes from now on, once it has committed or
     * failed. The listener is called on the refresh's thread, maybe on several at once, and should return quickly.
     */
    void addRefreshListener(Consumer<RefreshReport> listener);

    /** Stops telling a listener of refreshes. */
    void removeRefreshListener(Consumer<RefreshReport> listener);

    /** Cancels what is running, closes every session, and leaves no thread or temporary file. */
    @Override
    void close();

    /** The settings of a lakehouse that is yet to be opened. */
    final class Builder {
        private final Map<String, String> settings = new LinkedHashMap<>();
        private final List<ScalarFunction> functions = new ArrayList<>();
        private Clock clock = Clock.systemUTC();

        private Builder() {}

        /**
         * Gives a setting a value, which overrides its {@code FIRN_*} variable: {@code set("engine_memory", "2GB")}.
         * {@link #open} refuses an unknown name or a bad value.
         */
        public Builder set(String name, String value) {
            settings.put(name, value);
            return this;
        }

        /**
         * Lets the SQL of this lakehouse's sessions call a function. It is not stored: every process that runs a view or a
         * refresh which calls it must add it too. {@link #open} refuses a name that is taken.
         */
        public Builder function(ScalarFunction function) {
            functions.add(function);
            return this;
        }

        /** Replaces the system clock, which dates statements, commits and refreshes. */
        public Builder clock(Clock replacement) {
            clock = replacement;
            return this;
        }

        /** Opens the lakehouse at a {@linkplain Lakehouse#open location}, and makes it if there is none. */
        public Lakehouse open(String location) {
            return OpenLakehouse.open(
                    location, Settings.of(settings, System.getenv()), Instruments.of(clock), List.copyOf(functions));
        }
    }
}
