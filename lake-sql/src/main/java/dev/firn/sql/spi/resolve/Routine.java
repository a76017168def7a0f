package dev.firn.sql.spi.resolve;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One overload of a user's SQL function.
 *
 * @param body an expression or a query
 * @param resolver resolves the body's names, from the function's own schema
 */
public record Routine(Name name, List<Field> parameters, SqlType returns, String body, Resolver resolver) {
    /**
     * Returns the signature that distinguishes overloads: the parameters' types without sizes, with all exact numbers
     * as NUMBER.
     */
    public static String signature(List<SqlType> parameters) {
        return parameters.stream().map(Routine::family).collect(Collectors.joining(", ", "(", ")"));
    }

    /** Returns the name of a type without its sizes. */
    public static String family(SqlType type) {
        return type.toString().replaceFirst("\\(.*", "");
    }

    public String signature() {
        return signature(parameters.stream().map(Field::type).toList());
    }
}
