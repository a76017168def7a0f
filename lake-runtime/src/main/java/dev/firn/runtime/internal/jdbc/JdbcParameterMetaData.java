package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** The parameters of a prepared statement. Each takes any type. */
public final class JdbcParameterMetaData extends JdbcObject implements ParameterMetaData {
    private final int count;

    JdbcParameterMetaData(int count) {
        super(ParameterMetaData.class);
        this.count = count;
    }

    @Override
    public int getParameterCount() {
        return count;
    }

    @Override
    public int getParameterMode(int number) throws SQLException {
        return of(number, ParameterMetaData.parameterModeIn);
    }

    @Override
    public int isNullable(int number) throws SQLException {
        return of(number, ParameterMetaData.parameterNullableUnknown);
    }

    @Override
    public int getParameterType(int number) throws SQLException {
        return of(number, Types.OTHER);
    }

    @Override
    public String getParameterTypeName(int number) throws SQLException {
        return of(number, "ANY");
    }

    @Override
    public String getParameterClassName(int number) throws SQLException {
        return of(number, Object.class.getName());
    }

    @Override
    public int getPrecision(int number) throws SQLException {
        return of(number, 0);
    }

    @Override
    public int getScale(int number) throws SQLException {
        return of(number, 0);
    }

    @Override
    public boolean isSigned(int number) throws SQLException {
        return of(number, true);
    }

    private <T> T of(int number, T answer) throws SQLException {
        if (number < 1 || number > count) {
            throw failure(ErrorCode.INVALID_ARGUMENT.error("Parameter " + number + " is not between 1 and " + count));
        }
        return answer;
    }
}
