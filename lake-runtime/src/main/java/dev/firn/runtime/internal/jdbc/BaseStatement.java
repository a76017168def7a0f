package dev.firn.runtime.internal.jdbc;

import java.sql.SQLException;
import java.sql.Statement;

/** Refuses the methods of a statement that mean nothing for a lakehouse. */
abstract class BaseStatement extends JdbcObject implements Statement {
    BaseStatement(Class<? extends Statement> type) {
        super(type);
    }

    // spotless:off
    // These are not supported. JDBC's own quoting would be unsafe, as a backslash escapes in Firn's strings.
    @Override public String enquoteIdentifier(String name, boolean always) throws SQLException { throw unsupported("enquoteIdentifier"); }
    @Override public String enquoteLiteral(String text) throws SQLException { throw unsupported("enquoteLiteral"); }
    @Override public String enquoteNCharLiteral(String text) throws SQLException { throw unsupported("enquoteNCharLiteral"); }
    @Override public boolean execute(String sql, int[] keyColumns) throws SQLException { throw unsupported("execute"); }
    @Override public boolean execute(String sql, String[] keyColumns) throws SQLException { throw unsupported("execute"); }
    @Override public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException { throw unsupported("executeLargeUpdate"); }
    @Override public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException { throw unsupported("executeLargeUpdate"); }
    @Override public int executeUpdate(String sql, int[] keyColumns) throws SQLException { throw unsupported("executeUpdate"); }
    @Override public int executeUpdate(String sql, String[] keyColumns) throws SQLException { throw unsupported("executeUpdate"); }
    @Override public boolean isSimpleIdentifier(String name) throws SQLException { throw unsupported("isSimpleIdentifier"); }
    @Override public void setCursorName(String name) throws SQLException { throw unsupported("setCursorName"); }
    // spotless:on
}
