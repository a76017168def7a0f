package dev.firn.catalog.internal.metastore;

import dev.firn.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A metastore in one SQLite file. In write-ahead mode a view is a read transaction, and blocks no writer. */
public final class SqliteMetastore implements Metastore {
    private static final int REMEMBERED_COMMITS = 100_000;
    private static final int MAX_IDLE_CONNECTIONS = 8;
    private static final List<String> TABLES = List.of(
            "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, version INTEGER NOT NULL, value TEXT NOT NULL)",
            "CREATE TABLE IF NOT EXISTS commits (version INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)",
            "CREATE TABLE IF NOT EXISTS history"
                    + " (seq INTEGER PRIMARY KEY, topic TEXT NOT NULL, version INTEGER NOT NULL,"
                    + " keep_until INTEGER NOT NULL, value TEXT NOT NULL)",
            "CREATE INDEX IF NOT EXISTS history_by_topic ON history (topic)",
            "CREATE INDEX IF NOT EXISTS history_by_expiry ON history (keep_until)");

    private final Path file;
    private final Deque<SqliteConnection> idle = new ArrayDeque<>();
    private boolean closed;

    private SqliteMetastore(Path file) {
        this.file = file;
    }

    /** Opens the file, making it and its folder if need be. */
    public static SqliteMetastore open(Path file) {
        Path absolute = file.toAbsolutePath();
        try {
            Files.createDirectories(absolute.resolveSibling(".").normalize());
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot make the folder " + absolute.getParent())
                    .withRemedy("Check that it is not a file, and that you may write there.")
                    .causedBy(e);
        }
        SqliteMetastore store = new SqliteMetastore(absolute);
        store.exclusively(connection -> {
            TABLES.forEach(connection::execute);
            return true;
        });
        return store;
    }

    @Override
    public View view() {
        SqliteConnection connection = borrow();
        try {
            connection.execute("BEGIN");
            return new SqliteView(connection);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
        return exclusively(connection -> {
            if (isRecorded(connection, id)) {
                return Outcome.DONE;
            }
            View now = new SqliteView(connection);
            if (!conditions.stream().allMatch(condition -> condition.holdsIn(now))) {
                return Outcome.REFUSED;
            }
            long version = now.version() + 1;
            changes.forEach(change -> apply(connection, change, version));
            connection.execute("INSERT INTO commits VALUES (?, ?)", version, id);
            connection.execute("DELETE FROM commits WHERE version < ?", version - REMEMBERED_COMMITS);
            return Outcome.DONE;
        });
    }

    private static void apply(SqliteConnection connection, Change change, long version) {
        if (change instanceof Change.Put put) {
            connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", put.key(), version, put.value());
        } else if (change instanceof Change.Delete delete) {
            connection.execute("DELETE FROM entries WHERE key = ?", delete.key());
        } else if (change instanceof Change.Append event) {
            connection.execute(
                    "DELETE FROM history WHERE keep_until < ?", event.at().toEpochMilli());
            connection.execute(
                    "INSERT INTO history (topic, version, keep_until, value) VALUES (?, ?, ?, ?)",
                    event.topic(),
                    version,
                    event.keepUntil().toEpochMilli(),
                    event.value());
        }
    }

    @Override
    public boolean landed(String id) {
        // A commit that failed has closed its connection, so it cannot land after this read.
        try (SqliteConnection connection = borrow()) {
            return isRecorded(connection, id);
        }
    }

    private static boolean isRecorded(SqliteConnection connection, String id) {
        return !connection
                .query("SELECT version FROM commits WHERE id = ?", row -> row.getLong(1), id)
                .isEmpty();
    }

    private <T> T exclusively(Function<SqliteConnection, T> work) {
        SqliteConnection connection = borrow();
        T result;
        try {
            connection.execute("BEGIN IMMEDIATE");
            result = work.apply(connection);
            connection.execute("COMMIT");
        } catch (RuntimeException | Error e) {
            connection.close();
            throw e;
        }
        giveBack(connection);
        return result;
    }

    private SqliteConnection borrow() {
        SqliteConnection connection = takeIdle();
        return connection != null ? connection : SqliteConnection.open(file);
    }

    private synchronized @Nullable SqliteConnection takeIdle() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        return idle.poll();
    }

    private synchronized void giveBack(SqliteConnection connection) {
        if (closed || idle.size() >= MAX_IDLE_CONNECTIONS) {
            connection.close();
        } else {
            idle.push(connection);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(SqliteConnection::close);
        idle.clear();
    }

    private final class SqliteView implements View {
        private final long version;
        private @Nullable SqliteConnection connection;

        SqliteView(SqliteConnection connection) {
            this.connection = connection;
            // SQLite fixes what a transaction sees at its first read.
            this.version = connection
                    .query("SELECT coalesce(max(version), 0) FROM commits", row -> row.getLong(1))
                    .get(0);
        }

        @Override
        public long version() {
            return version;
        }

        @Override
        public Optional<Entry> get(String key) {
            return entries("key = ?", key).stream().findFirst();
        }

        @Override
        public List<Entry> scan(String prefix) {
            // Keys compare as UTF-8 bytes, and no character holds the byte FF.
            return entries("key >= ?1 AND key < ?1 || x'ff' ORDER BY key", prefix);
        }

        private List<Entry> entries(String where, String argument) {
            return open().query(
                            "SELECT key, version, value FROM entries WHERE " + where,
                            row -> new Entry(row.getString(1), row.getLong(2), row.getString(3)),
                            argument);
        }

        @Override
        public List<Entry> history(String topicPrefix, Instant now) {
            return open().query(
                            "SELECT topic, version, value FROM history"
                                    + " WHERE topic >= ?1 AND topic < ?1 || x'ff' AND keep_until >= ?2 ORDER BY seq",
                            row -> new Entry(row.getString(1), row.getLong(2), row.getString(3)),
                            topicPrefix,
                            now.toEpochMilli());
        }

        private SqliteConnection open() {
            if (connection == null) {
                throw new IllegalStateException("The view is closed");
            }
            return connection;
        }

        @Override
        public void close() {
            SqliteConnection held = connection;
            connection = null;
            if (held == null) {
                return;
            }
            if (held.tryRollback()) {
                giveBack(held);
            } else {
                held.close();
            }
        }
    }
}
