package dev.firn.catalog.internal.metastore;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Entry;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.metastore.Metastore.View;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A metastore in three tables of a database that compares text by code point. A view is a read transaction, which
 * blocks no writer; commits take turns under one lock.
 */
abstract class SqlMetastore implements Metastore {
    private static final int REMEMBERED_COMMITS = 100_000;
    private static final int MAX_IDLE_CONNECTIONS = 8;

    private final String beginReading;
    private final String beginWriting;
    private final Deque<SqlConnection> idle = new ArrayDeque<>();
    private boolean closed;

    /**
     * Connects to nothing yet.
     *
     * @param beginReading starts a transaction that sees nothing committed after its first read
     * @param beginWriting starts one that waits for, and then shuts out, every other that was started with it
     */
    SqlMetastore(String beginReading, String beginWriting) {
        this.beginReading = beginReading;
        this.beginWriting = beginWriting;
    }

    abstract SqlConnection connect();

    /**
     * Makes the tables that are missing.
     *
     * @param ordered the type of text that sorts by code point
     * @param serial the type of a primary key that numbers rows as they are added
     */
    final void createTables(String ordered, String serial) {
        List<String> statements = List.of(
                "CREATE TABLE IF NOT EXISTS firn_entries (key " + ordered
                        + " PRIMARY KEY, version BIGINT NOT NULL, value TEXT NOT NULL)",
                "CREATE TABLE IF NOT EXISTS firn_commits (version BIGINT PRIMARY KEY, id TEXT NOT NULL UNIQUE)",
                "CREATE TABLE IF NOT EXISTS firn_history (seq " + serial + " PRIMARY KEY, topic " + ordered
                        + " NOT NULL, version BIGINT NOT NULL, keep_until BIGINT NOT NULL, value TEXT NOT NULL)",
                "CREATE INDEX IF NOT EXISTS firn_history_by_topic ON firn_history (topic)",
                "CREATE INDEX IF NOT EXISTS firn_history_by_expiry ON firn_history (keep_until)");
        writing(connection -> {
            statements.forEach(connection::execute);
            return true;
        });
    }

    @Override
    public final View view() {
        SqlConnection connection = begin(beginReading);
        try {
            return new SqlView(connection);
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public final Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
        return writing(connection -> {
            if (isRecorded(connection, id)) {
                return Outcome.DONE;
            }
            View now = new SqlView(connection);
            if (!conditions.stream().allMatch(condition -> condition.holdsIn(now))) {
                return Outcome.REFUSED;
            }
            long version = now.version() + 1;
            changes.forEach(change -> apply(connection, change, version));
            connection.execute("INSERT INTO firn_commits VALUES (?, ?)", version, id);
            connection.execute("DELETE FROM firn_commits WHERE version < ?", version - REMEMBERED_COMMITS);
            return Outcome.DONE;
        });
    }

    private static void apply(SqlConnection connection, Change change, long version) {
        if (change instanceof Change.Put put) {
            connection.execute(
                    "INSERT INTO firn_entries VALUES (?, ?, ?)"
                            + " ON CONFLICT (key) DO UPDATE SET version = excluded.version, value = excluded.value",
                    put.key(),
                    version,
                    put.value());
        } else if (change instanceof Change.Delete delete) {
            connection.execute("DELETE FROM firn_entries WHERE key = ?", delete.key());
        } else if (change instanceof Change.Append event) {
            connection.execute(
                    "DELETE FROM firn_history WHERE keep_until < ?", event.at().toEpochMilli());
            connection.execute(
                    "INSERT INTO firn_history (topic, version, keep_until, value) VALUES (?, ?, ?, ?)",
                    event.topic(),
                    version,
                    event.keepUntil().toEpochMilli(),
                    event.value());
        } else if (change instanceof Change.Redact redact) {
            connection.execute(
                    "UPDATE firn_history SET value = replace(value, ?, ?) WHERE topic = ?",
                    redact.text(),
                    redact.replacement(),
                    redact.topic());
        }
    }

    static boolean isRecorded(SqlConnection connection, String id) {
        return !connection
                .query("SELECT version FROM firn_commits WHERE id = ?", row -> row.getLong(1), id)
                .isEmpty();
    }

    final <T> T reading(Function<SqlConnection, T> work) {
        return transaction(beginReading, work);
    }

    final <T> T writing(Function<SqlConnection, T> work) {
        return transaction(beginWriting, work);
    }

    private <T> T transaction(String begin, Function<SqlConnection, T> work) {
        SqlConnection connection = begin(begin);
        T result;
        try {
            result = work.apply(connection);
            connection.execute("COMMIT");
        } catch (RuntimeException | Error e) {
            connection.close();
            throw e;
        }
        giveBack(connection);
        return result;
    }

    private SqlConnection begin(String statement) {
        while (true) {
            SqlConnection used = takeIdle();
            SqlConnection connection = used != null ? used : connect();
            try {
                connection.execute(statement);
                return connection;
            } catch (RuntimeException e) {
                // A server may have hung up on a connection while it was idle.
                boolean stale = used != null && connection.isLost();
                connection.close();
                if (!stale) {
                    throw e;
                }
            }
        }
    }

    private synchronized @Nullable SqlConnection takeIdle() {
        if (closed) {
            throw ErrorCode.INVALID_STATE.error("The lakehouse is closed");
        }
        return idle.poll();
    }

    private synchronized void giveBack(SqlConnection connection) {
        if (closed || idle.size() >= MAX_IDLE_CONNECTIONS) {
            connection.close();
        } else {
            idle.push(connection);
        }
    }

    @Override
    public final synchronized void close() {
        closed = true;
        idle.forEach(SqlConnection::close);
        idle.clear();
    }

    /** Returns the least text that comes after all those that start with a prefix, if there is one. */
    private static Optional<String> after(String prefix) {
        if (prefix.isEmpty()) {
            return Optional.empty();
        }
        int last = prefix.codePointBefore(prefix.length());
        String head = prefix.substring(0, prefix.length() - Character.charCount(last));
        if (last == Character.MAX_CODE_POINT) {
            return after(head);
        }
        return Optional.of(head
                + Character.toString(last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1));
    }

    private final class SqlView implements View {
        private final long version;
        private @Nullable SqlConnection connection;

        SqlView(SqlConnection connection) {
            this.connection = connection;
            this.version = connection
                    .query("SELECT coalesce(max(version), 0) FROM firn_commits", row -> row.getLong(1))
                    .get(0);
        }

        @Override
        public long version() {
            return version;
        }

        @Override
        public Optional<Entry> get(String key) {
            return entries("SELECT key, version, value FROM firn_entries WHERE key = ?", key).stream()
                    .findFirst();
        }

        @Override
        public List<Entry> scan(String prefix) {
            return starting("SELECT key, version, value FROM firn_entries WHERE", "key", prefix, "key");
        }

        @Override
        public List<Entry> history(String topicPrefix, Instant now) {
            String select = "SELECT topic, version, value FROM firn_history WHERE keep_until >= ? AND";
            return starting(select, "topic", topicPrefix, "seq", now.toEpochMilli());
        }

        private List<Entry> starting(String select, String column, String prefix, String order, Object... first) {
            List<Object> arguments = new ArrayList<>(List.of(first));
            arguments.add(prefix);
            Optional<String> end = after(prefix);
            end.ifPresent(arguments::add);
            String range = column + " >= ?" + (end.isPresent() ? " AND " + column + " < ?" : "");
            return entries(select + " " + range + " ORDER BY " + order, arguments.toArray());
        }

        private List<Entry> entries(String query, Object... arguments) {
            if (connection == null) {
                throw new IllegalStateException("The view is closed");
            }
            return connection.query(
                    query, row -> new Entry(row.getString(1), row.getLong(2), row.getString(3)), arguments);
        }

        @Override
        public void close() {
            SqlConnection held = connection;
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
