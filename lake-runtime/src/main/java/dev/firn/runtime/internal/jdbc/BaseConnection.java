package dev.firn.runtime.internal.jdbc;

import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.ShardingKey;
import java.sql.Struct;
import java.util.Map;

/** Refuses the methods of a connection that mean nothing for a lakehouse. */
abstract class BaseConnection extends JdbcObject implements Connection {
    BaseConnection() {
        super(Connection.class);
    }

    // spotless:off
    // These are not supported.
    @Override public Array createArrayOf(String type, Object[] elements) throws SQLException { throw unsupported("createArrayOf"); }
    @Override public Blob createBlob() throws SQLException { throw unsupported("createBlob"); }
    @Override public Clob createClob() throws SQLException { throw unsupported("createClob"); }
    @Override public NClob createNClob() throws SQLException { throw unsupported("createNClob"); }
    @Override public SQLXML createSQLXML() throws SQLException { throw unsupported("createSQLXML"); }
    @Override public Struct createStruct(String type, Object[] attributes) throws SQLException { throw unsupported("createStruct"); }
    @Override public CallableStatement prepareCall(String sql) throws SQLException { throw unsupported("prepareCall"); }
    @Override public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException { throw unsupported("prepareCall"); }
    @Override public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException { throw unsupported("prepareCall"); }
    @Override public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException { throw unsupported("prepareStatement"); }
    @Override public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException { throw unsupported("prepareStatement"); }
    @Override public void releaseSavepoint(Savepoint savepoint) throws SQLException { throw unsupported("releaseSavepoint"); }
    @Override public void rollback(Savepoint savepoint) throws SQLException { throw unsupported("rollback"); }
    @Override public Savepoint setSavepoint() throws SQLException { throw unsupported("setSavepoint"); }
    @Override public Savepoint setSavepoint(String name) throws SQLException { throw unsupported("setSavepoint"); }
    @Override public void setShardingKey(ShardingKey key, ShardingKey superKey) throws SQLException { throw unsupported("setShardingKey"); }
    @Override public void setShardingKey(ShardingKey key) throws SQLException { throw unsupported("setShardingKey"); }
    @Override public boolean setShardingKeyIfValid(ShardingKey key, ShardingKey superKey, int timeout) throws SQLException { throw unsupported("setShardingKeyIfValid"); }
    @Override public boolean setShardingKeyIfValid(ShardingKey key, int timeout) throws SQLException { throw unsupported("setShardingKeyIfValid"); }
    @Override public void setTypeMap(Map<String, Class<?>> types) throws SQLException { throw unsupported("setTypeMap"); }
    // spotless:on
}
