package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import java.sql.ParameterMetaData;
import java.sql.Types;

/** The parameters of a prepared statement. Each takes any type. */
final class JdbcParameters extends JdbcObject<ParameterMetaData> {
    private final int count;

    JdbcParameters(int count) {
        super(ParameterMetaData.class);
        this.count = count;
    }

    public int getParameterCount() {
        return count;
    }

    public int getParameterMode(int number) {
        return of(number, ParameterMetaData.parameterModeIn);
    }

    public int isNullable(int number) {
        return of(number, ParameterMetaData.parameterNullableUnknown);
    }

    public int getParameterType(int number) {
        return of(number, Types.OTHER);
    }

    public String getParameterTypeName(int number) {
        return of(number, "ANY");
    }

    public String getParameterClassName(int number) {
        return of(number, Object.class.getName());
    }

    public int getPrecision(int number) {
        return of(number, 0);
    }

    public int getScale(int number) {
        return of(number, 0);
    }

    public boolean isSigned(int number) {
        return of(number, true);
    }

    private <T> T of(int number, T answer) {
        if (number < 1 || number > count) {
            throw ErrorCode.INVALID_ARGUMENT.error("Parameter " + number + " is not between 1 and " + count);
        }
        return answer;
    }
}
