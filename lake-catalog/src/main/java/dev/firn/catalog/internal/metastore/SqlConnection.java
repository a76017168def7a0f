package dev.firn.catalog.internal.metastore;

import dev.firn.api.FirnException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to a metastore's database that reports failures in Firn's terms. */
final class SqlConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqlConnection.class);

    private final Connection connection;
    private final Function<SQLException, FirnException> explain;

    /** Reads one row of a result. */
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    SqlConnection(Connection connection, Function<SQLException, FirnException> explain) {
        this.connection = connection;
        this.explain = explain;
    }

    void execute(String sql, Object... arguments) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            statement.execute();
        } catch (SQLException e) {
            throw explain.apply(e);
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
            throw explain.apply(e);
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

    boolean isLost() {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Rolls back what is open. It never throws, as it may run after a commit has landed. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.warn("Cannot close a connection to the metastore", e);
        }
    }
}
