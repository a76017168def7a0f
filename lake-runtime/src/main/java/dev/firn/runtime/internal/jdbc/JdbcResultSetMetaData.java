package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The columns of a result. */
public final class JdbcResultSetMetaData extends JdbcObject implements ResultSetMetaData {
    private final List<Field> fields;

    JdbcResultSetMetaData(List<Field> fields) {
        super(ResultSetMetaData.class);
        this.fields = fields;
    }

    /** Turns JDBC's number of a column, counted from 1, into an index. */
    int index(int column) throws SQLException {
        if (column < 1 || column > fields.size()) {
            throw failure(
                    ErrorCode.COLUMN_NOT_FOUND.error("Column " + column + " is not between 1 and " + fields.size()));
        }
        return column - 1;
    }

    SqlType type(int column) throws SQLException {
        return fields.get(index(column)).type();
    }

    @Override
    public int getColumnCount() {
        return fields.size();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return fields.get(index(column)).name();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return getColumnName(column);
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return JdbcTypes.code(type(column));
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return JdbcTypes.name(type(column));
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return JdbcTypes.javaClass(type(column)).getName();
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return JdbcTypes.precision(type(column));
    }

    @Override
    public int getScale(int column) throws SQLException {
        return JdbcTypes.scale(type(column));
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        int signAndPoint = isSigned(column) ? 2 : 0;
        return getPrecision(column) + signAndPoint;
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return type(column).isNumeric();
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return JdbcTypes.javaClass(type(column)) == String.class;
    }

    @Override
    public int isNullable(int column) {
        return ResultSetMetaData.columnNullableUnknown;
    }

    @Override
    public boolean isSearchable(int column) {
        return true;
    }

    @Override
    public boolean isAutoIncrement(int column) {
        return false;
    }

    @Override
    public boolean isCurrency(int column) {
        return false;
    }

    @Override
    public boolean isReadOnly(int column) {
        return true;
    }

    @Override
    public boolean isWritable(int column) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int column) {
        return false;
    }

    @Override
    public String getCatalogName(int column) {
        return "";
    }

    @Override
    public String getSchemaName(int column) {
        return "";
    }

    @Override
    public String getTableName(int column) {
        return "";
    }
}
