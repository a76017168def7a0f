package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.sql.ResultSetMetaData;
import java.util.List;

/** The columns of a result. */
final class JdbcColumns extends JdbcObject<ResultSetMetaData> {
    private final List<Field> fields;

    JdbcColumns(List<Field> fields) {
        super(ResultSetMetaData.class);
        this.fields = fields;
    }

    /** Turns JDBC's number of a column, counted from 1, into an index. */
    int index(int column) {
        if (column < 1 || column > fields.size()) {
            throw ErrorCode.COLUMN_NOT_FOUND.error("Column " + column + " is not between 1 and " + fields.size());
        }
        return column - 1;
    }

    SqlType type(int column) {
        return fields.get(index(column)).type();
    }

    public int getColumnCount() {
        return fields.size();
    }

    public String getColumnName(int column) {
        return fields.get(index(column)).name();
    }

    public String getColumnLabel(int column) {
        return getColumnName(column);
    }

    public int getColumnType(int column) {
        return JdbcTypes.code(type(column));
    }

    public String getColumnTypeName(int column) {
        return JdbcTypes.name(type(column));
    }

    public String getColumnClassName(int column) {
        return JdbcTypes.javaClass(type(column)).getName();
    }

    public int getPrecision(int column) {
        return JdbcTypes.precision(type(column));
    }

    public int getScale(int column) {
        return JdbcTypes.scale(type(column));
    }

    public int getColumnDisplaySize(int column) {
        int signAndPoint = isSigned(column) ? 2 : 0;
        return getPrecision(column) + signAndPoint;
    }

    public boolean isSigned(int column) {
        return type(column).isNumeric();
    }

    public boolean isCaseSensitive(int column) {
        return JdbcTypes.javaClass(type(column)) == String.class;
    }

    public int isNullable(int column) {
        return ResultSetMetaData.columnNullableUnknown;
    }

    public boolean isSearchable(int column) {
        return true;
    }

    public boolean isAutoIncrement(int column) {
        return false;
    }

    public boolean isCurrency(int column) {
        return false;
    }

    public boolean isReadOnly(int column) {
        return true;
    }

    public boolean isWritable(int column) {
        return false;
    }

    public boolean isDefinitelyWritable(int column) {
        return false;
    }

    public String getCatalogName(int column) {
        return "";
    }

    public String getSchemaName(int column) {
        return "";
    }

    public String getTableName(int column) {
        return "";
    }
}
