package dev.firn;

import dev.firn.api.ScalarFunction;
import dev.firn.dynamic.RefreshReport;
import dev.firn.runtime.internal.settings.LakehouseOpener;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.runtime.internal.settings.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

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
     * Returns a source of JDBC connections to this lakehouse, which share its engine, settings and functions. Each
     * connection is a session. Closing one leaves the lakehouse open, and closing the lakehouse closes them all.
     *
     * <p>{@code getConnection()} acts as ACCOUNTADMIN, as {@link #session()} does. {@code getConnection(user, password)}
     * takes one of that user's programmatic access tokens as the password, and gives only what the token allows.
     */
    DataSource dataSource();

    /**
     * Runs each job that is due, once, and waits for it: for cron or Airflow. A job that another process is running is
     * left to it. One that fails does not stop the others.
     *
     * @return the jobs that ran
     */
    List<JobResult> runDue();

    /**
     * Starts running jobs in the background as they fall due. Any number of processes may do so on one lakehouse: a job
     * runs in one of them, and another takes it over half a minute after that one has died. Failures are
     * logged through SLF4J.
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

    /**
     * The settings of a lakehouse that is yet to be opened. Each overrides its {@code FIRN_*} variable, and {@link #open}
     * refuses a bad value.
     *
     * <pre>{@code
     * Lakehouse.builder().engineMemory("2GB").engineThreads(4).open("./lakehouse");
     * }</pre>
     */
    final class Builder {
        private final Map<String, String> settings = new LinkedHashMap<>();
        private final List<ScalarFunction> functions = new ArrayList<>();
        private Clock clock = Clock.systemUTC();

        private Builder() {}

        /**
         * Gives a setting a value by its name, as a configuration file would: {@code set("engine_memory", "2GB")}.
         * {@link #open} refuses an unknown name.
         */
        public Builder set(String name, String value) {
            // The last call wins, in whatever case the name is spelled.
            settings.remove(name);
            settings.put(name, value);
            return this;
        }

        private Builder set(Setting<?> setting, @Nullable Object value) {
            if (value == null) {
                throw setting.badValue();
            }
            return set(setting.key(), value.toString());
        }

        /** Limits the engine's memory, which is outside the JVM's heap. Larger work spills to scratch space. */
        public Builder engineMemory(long bytes) {
            return set(Setting.ENGINE_MEMORY, bytes);
        }

        /** As {@link #engineMemory(long)}, for a size such as {@code "2GB"}. */
        public Builder engineMemory(String size) {
            return set(Setting.ENGINE_MEMORY, size);
        }

        /** Sets the number of the engine's threads. The default is one for each core. */
        public Builder engineThreads(int threads) {
            return set(Setting.ENGINE_THREADS, threads);
        }

        /** Sets the folder to which work spills. */
        public Builder scratchDir(Path folder) {
            return set(Setting.SCRATCH_DIR, folder);
        }

        /** Limits how much may spill. */
        public Builder scratchSize(long bytes) {
            return set(Setting.SCRATCH_SIZE, bytes);
        }

        /** As {@link #scratchSize(long)}, for a size such as {@code "2GB"}. */
        public Builder scratchSize(String size) {
            return set(Setting.SCRATCH_SIZE, size);
        }

        /** Sets the folder that keeps copies of remote files. */
        public Builder cacheDir(Path folder) {
            return set(Setting.CACHE_DIR, folder);
        }

        /** Limits how much the cache keeps of files that are not in use. */
        public Builder cacheSize(long bytes) {
            return set(Setting.CACHE_SIZE, bytes);
        }

        /** As {@link #cacheSize(long)}, for a size such as {@code "2GB"}. */
        public Builder cacheSize(String size) {
            return set(Setting.CACHE_SIZE, size);
        }

        /** Sets the folder or {@code s3://} URL for new tables that name no volume. */
        public Builder defaultVolume(String location) {
            return set(Setting.DEFAULT_VOLUME, location);
        }

        /** Sets the server for S3 locations that name none, such as {@code http://127.0.0.1:9000}. */
        public Builder s3Endpoint(URI endpoint) {
            return set(Setting.S3_ENDPOINT, endpoint);
        }

        /** Sets the user of a PostgreSQL metastore whose URL names none. */
        public Builder metastoreUser(String user) {
            return set(Setting.METASTORE_USER, user);
        }

        /** Sets the password of a PostgreSQL metastore whose URL has none. */
        public Builder metastorePassword(String password) {
            return set(Setting.METASTORE_PASSWORD, password);
        }

        /** Sets the passphrase that encrypts stored credentials. Every process must give the same one. */
        public Builder secretKey(String passphrase) {
            return set(Setting.SECRET_KEY, passphrase);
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
            return (Lakehouse) LakehouseOpener.load()
                    .open(location, Settings.of(settings, System.getenv()), clock, List.copyOf(functions));
        }
    }
}
