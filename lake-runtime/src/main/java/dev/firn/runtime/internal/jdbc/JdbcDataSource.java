package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.runtime.spi.HostedLakehouse;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.util.Optional;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes connections to a lakehouse that somebody else has opened, and will close. */
public final class JdbcDataSource extends JdbcObject implements DataSource {
    private static final String INVALID_AUTHORIZATION = "28000";

    private final HostedLakehouse lake;
    private volatile @Nullable PrintWriter logWriter;
    private volatile int loginTimeout;

    public JdbcDataSource(HostedLakehouse lake) {
        super(DataSource.class);
        this.lake = lake;
    }

    @Override
    public boolean isClosed() {
        return lake.isClosed();
    }

    @Override
    public Connection getConnection() throws SQLException {
        return call(() -> new JdbcConnection(lake, lake.session(), () -> {}));
    }

    /** A missing user or password is refused too, as a caller that meant to give one must not become ACCOUNTADMIN. */
    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        Optional<Actor> actor = call(() ->
                password == null ? Optional.empty() : name(user).flatMap(name -> lake.authenticate(name, password)));
        if (actor.isEmpty()) {
            FirnException refusal = ErrorCode.NOT_AUTHORIZED
                    .error("The password is not a valid programmatic access token of that user")
                    .withRemedy("To connect as the lakehouse's opener, give no user and no password.");
            throw new SQLInvalidAuthorizationSpecException(refusal.getMessage(), INVALID_AUTHORIZATION, refusal);
        }
        return call(() -> new JdbcConnection(lake, lake.session(actor.get()), () -> {}));
    }

    /** The parser's error would quote the text, which is a secret if the two arguments were swapped. */
    private static Optional<Name> name(@Nullable String user) {
        try {
            return Optional.ofNullable(user)
                    .map(Name::parse)
                    .filter(name -> name.parts().size() == 1);
        } catch (FirnException e) {
            return Optional.empty();
        }
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Keeps the writer, which gets nothing: Firn logs through SLF4J. */
    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** Pools set this. It is kept, and has no meaning, as the lakehouse is already open. */
    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw SqlExceptions.noParentLogger();
    }
}
