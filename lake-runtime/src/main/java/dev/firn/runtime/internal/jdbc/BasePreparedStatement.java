package dev.firn.runtime.internal.jdbc;

import java.io.Closeable;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;

/** Reduces JDBC's many setters to two, and refuses those for types that Firn lacks. */
@SuppressWarnings("deprecation")
abstract class BasePreparedStatement extends JdbcStatement implements PreparedStatement {
    BasePreparedStatement(JdbcConnection connection) {
        super(PreparedStatement.class, connection);
    }

    /** Gives the parameter with this number, counted from 1, a value. */
    abstract void set(int number, @Nullable Object value) throws SQLException;

    /** Gives a parameter the content of an {@link InputStream} or a {@link Reader}, up to a length. */
    abstract void setStream(int number, @Nullable Closeable stream, long length) throws SQLException;

    // spotless:off
    // These bind the value as it is.
    @Override public void setBigDecimal(int number, BigDecimal value) throws SQLException { set(number, value); }
    @Override public void setBoolean(int number, boolean value) throws SQLException { set(number, value); }
    @Override public void setByte(int number, byte value) throws SQLException { set(number, value); }
    @Override public void setBytes(int number, byte[] value) throws SQLException { set(number, value); }
    @Override public void setDate(int number, Date value) throws SQLException { set(number, value); }
    @Override public void setDouble(int number, double value) throws SQLException { set(number, value); }
    @Override public void setFloat(int number, float value) throws SQLException { set(number, value); }
    @Override public void setInt(int number, int value) throws SQLException { set(number, value); }
    @Override public void setLong(int number, long value) throws SQLException { set(number, value); }
    @Override public void setNString(int number, String value) throws SQLException { set(number, value); }
    @Override public void setObject(int number, Object value) throws SQLException { set(number, value); }
    @Override public void setShort(int number, short value) throws SQLException { set(number, value); }
    @Override public void setString(int number, String value) throws SQLException { set(number, value); }
    @Override public void setTime(int number, Time value) throws SQLException { set(number, value); }
    @Override public void setTimestamp(int number, Timestamp value) throws SQLException { set(number, value); }

    // These bind what a stream holds.
    @Override public void setBinaryStream(int number, InputStream value, int length) throws SQLException { setStream(number, value, length); }
    @Override public void setBinaryStream(int number, InputStream value, long length) throws SQLException { setStream(number, value, length); }
    @Override public void setBinaryStream(int number, InputStream value) throws SQLException { setStream(number, value, Long.MAX_VALUE); }
    @Override public void setCharacterStream(int number, Reader value, int length) throws SQLException { setStream(number, value, length); }
    @Override public void setCharacterStream(int number, Reader value, long length) throws SQLException { setStream(number, value, length); }
    @Override public void setCharacterStream(int number, Reader value) throws SQLException { setStream(number, value, Long.MAX_VALUE); }
    @Override public void setNCharacterStream(int number, Reader value, long length) throws SQLException { setStream(number, value, length); }
    @Override public void setNCharacterStream(int number, Reader value) throws SQLException { setStream(number, value, Long.MAX_VALUE); }

    // These are not supported.
    @Override public void setArray(int number, Array value) throws SQLException { throw unsupported("setArray"); }
    @Override public void setAsciiStream(int number, InputStream value, int length) throws SQLException { throw unsupported("setAsciiStream"); }
    @Override public void setAsciiStream(int number, InputStream value, long length) throws SQLException { throw unsupported("setAsciiStream"); }
    @Override public void setAsciiStream(int number, InputStream value) throws SQLException { throw unsupported("setAsciiStream"); }
    @Override public void setBlob(int number, Blob value) throws SQLException { throw unsupported("setBlob"); }
    @Override public void setBlob(int number, InputStream value, long length) throws SQLException { throw unsupported("setBlob"); }
    @Override public void setBlob(int number, InputStream value) throws SQLException { throw unsupported("setBlob"); }
    @Override public void setClob(int number, Clob value) throws SQLException { throw unsupported("setClob"); }
    @Override public void setClob(int number, Reader value, long length) throws SQLException { throw unsupported("setClob"); }
    @Override public void setClob(int number, Reader value) throws SQLException { throw unsupported("setClob"); }
    @Override public void setNClob(int number, NClob value) throws SQLException { throw unsupported("setNClob"); }
    @Override public void setNClob(int number, Reader value, long length) throws SQLException { throw unsupported("setNClob"); }
    @Override public void setNClob(int number, Reader value) throws SQLException { throw unsupported("setNClob"); }
    @Override public void setObject(int number, Object value, SQLType type, int length) throws SQLException { throw unsupported("setObject"); }
    @Override public void setRef(int number, Ref value) throws SQLException { throw unsupported("setRef"); }
    @Override public void setRowId(int number, RowId value) throws SQLException { throw unsupported("setRowId"); }
    @Override public void setSQLXML(int number, SQLXML value) throws SQLException { throw unsupported("setSQLXML"); }
    @Override public void setURL(int number, URL value) throws SQLException { throw unsupported("setURL"); }
    @Override public void setUnicodeStream(int number, InputStream value, int length) throws SQLException { throw unsupported("setUnicodeStream"); }
    // spotless:on
}
