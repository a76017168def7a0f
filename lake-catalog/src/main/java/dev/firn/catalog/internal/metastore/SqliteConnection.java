package dev.firn.catalog.internal.metastore;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A connection to the metastore's file that reports failures in Firn's terms. */
final class SqliteConnection implements AutoCloseable {
    private static final Duration LOCK_WAIT = Duration.ofMinutes(1);
    private static final System.Logger LOG = System.getLogger(SqliteConnection.class.getName());

    private final Path file;
    private final Connection connection;

    /** Reads one row of a result. */
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private SqliteConnection(Path file, Connection connection) {
        this.file = file;
        this.connection = connection;
    }

    static SqliteConnection open(Path file) {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout((int) LOCK_WAIT.toMillis());
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setGetGeneratedKeys(false);
        long deadline = System.nanoTime() + LOCK_WAIT.toNanos();
        while (true) {
            try {
                return new SqliteConnection(file, config.createConnection("jdbc:sqlite:" + file.toUri()));
            } catch (SQLException e) {
                // Switching a new file to write-ahead mode does not wait for a lock by itself.
                if (primaryCode(e) != SQLiteErrorCode.SQLITE_BUSY || System.nanoTime() - deadline > 0) {
                    throw failure(file, e);
                }
                LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
            }
        }
    }

    void execute(String sql, Object... arguments) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            statement.execute();
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, Object... arguments) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            List<T> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    values.add(reader.read(rows));
                }
            }
            return values;
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }

    private static void bind(PreparedStatement statement, Object[] arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
    }

    /** Ends the open transaction, and tells whether the connection can be used again. */
    boolean tryRollback() {
        try {
            execute("ROLLBACK");
            return true;
        } catch (FirnException e) {
            return false;
        }
    }

    /** Rolls back what is open. It never throws, as it may run after a commit has landed. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.log(System.Logger.Level.WARNING, "Cannot close a connection to " + file, e);
        }
    }

    private static SQLiteErrorCode primaryCode(SQLException e) {
        return SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff);
    }

    private static FirnException failure(Path file, SQLException e) {
        String store = "The metastore " + file;
        FirnException failure = switch (primaryCode(e)) {
            case SQLITE_FULL ->
                ErrorCode.OUT_OF_RESOURCES
                        .error(store + " is on a full disk")
                        .withRemedy("Free some space and try again.");
            case SQLITE_BUSY, SQLITE_LOCKED ->
                ErrorCode.STORAGE_FAILURE
                        .error(store + " stayed locked by another process")
                        .withRemedy("Try again once that process has finished.");
            case SQLITE_CORRUPT, SQLITE_NOTADB ->
                ErrorCode.STORAGE_FAILURE
                        .error(store + " is damaged, or is not a metastore")
                        .withRemedy("Restore it from a backup.");
            default ->
                ErrorCode.STORAGE_FAILURE
                        .error(store + " cannot be read or written")
                        .withRemedy("Check the disk, and the permissions of the file and its folder.");
        };
        return failure.on(file).causedBy(e);
    }
}
