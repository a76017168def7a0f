package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Wrapper;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The base of every JDBC object. It holds the rules that they share: a closed object refuses any use, a {@link
 * FirnException} becomes an {@link SQLException}, and what is not supported is refused with SQLSTATE class 0A.
 */
abstract class JdbcObject implements Wrapper {
    private final String interfaceName;

    JdbcObject(Class<? extends Wrapper> type) {
        this.interfaceName = type.getSimpleName();
    }

    public boolean isClosed() {
        return false;
    }

    /** Tells whether the object belongs to a connection with an open transaction. */
    boolean inTransaction() {
        return false;
    }

    @Override
    public boolean isWrapperFor(Class<?> wanted) throws SQLException {
        return ifOpen(wanted).isInstance(this);
    }

    @Override
    public <W> W unwrap(Class<W> wanted) throws SQLException {
        if (!isWrapperFor(wanted)) {
            throw failure(ErrorCode.INVALID_ARGUMENT.error("This " + interfaceName + " wraps no " + wanted.getName()));
        }
        return wanted.cast(this);
    }

    /** Firn raises no warnings. Connections, statements and result sets all have this method and the next. */
    public @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        return null;
    }

    public void clearWarnings() throws SQLException {
        checkOpen();
    }

    final void checkOpen() throws SQLException {
        if (isClosed()) {
            throw failure(ErrorCode.INVALID_STATE.error("This " + interfaceName + " is closed"));
        }
    }

    /** Returns the answer, unless the object is closed. */
    final <T> T ifOpen(T answer) throws SQLException {
        checkOpen();
        return answer;
    }

    /** Runs work that may throw a {@link FirnException}, unless the object is closed. */
    final <T> T call(Supplier<T> work) throws SQLException {
        checkOpen();
        try {
            return work.get();
        } catch (FirnException e) {
            throw failure(e);
        }
    }

    /** Runs work that may throw a {@link FirnException}, even if the object is closed. */
    final void run(Runnable work) throws SQLException {
        try {
            work.run();
        } catch (FirnException e) {
            throw failure(e);
        }
    }

    /** Refuses a use of a method that asks for a feature which Firn lacks. */
    final void require(boolean supported, String feature) throws SQLException {
        if (!ifOpen(supported)) {
            throw failure(ErrorCode.UNSUPPORTED.error(feature + " is not supported"));
        }
    }

    /** Returns the refusal of a method that Firn lacks altogether. */
    final SQLException unsupported(String method) throws SQLException {
        checkOpen();
        return failure(ErrorCode.UNSUPPORTED.error(interfaceName + "." + method + " is not supported"));
    }

    final SQLException failure(FirnException cause) {
        return SqlExceptions.of(cause, inTransaction());
    }
}
