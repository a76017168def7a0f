package dev.firn.engine.internal.trino.sql;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the failures of a rendered query into Firn's errors. Trino's own text stays in the cause. */
public final class TrinoErrors {
    static final String SEVERAL_ROWS = "Single-row subquery returns more than one row";

    private static final Pattern RAISED = Pattern.compile(TrinoTemplates.FAILURE + "([A-Z_]+): (.*)", Pattern.DOTALL);

    // Trino's StandardErrorCode, which its driver reports as the vendor's code.
    private static final int GENERIC_USER_ERROR = 0;
    private static final int INVALID_FUNCTION_ARGUMENT = 7;
    private static final int DIVISION_BY_ZERO = 8;
    private static final int INVALID_CAST_ARGUMENT = 9;
    private static final int NOT_SUPPORTED = 13;
    private static final int NUMERIC_VALUE_OUT_OF_RANGE = 19;
    private static final int SUBQUERY_MULTIPLE_ROWS = 28;
    private static final int QUERY_TEXT_TOO_LARGE = 35;

    private TrinoErrors() {}

    /**
     * Returns the error that the embedded warehouse gives for the same query and rows, or UNSUPPORTED for a query that
     * Trino cannot plan. It is empty when the fault lies with the cluster, the connection or the storage.
     */
    public static Optional<FirnException> of(SQLException failure) {
        return Optional.ofNullable(translated(failure.getErrorCode(), String.valueOf(failure.getMessage())))
                .map(error -> error.causedBy(failure));
    }

    private static @Nullable FirnException translated(int code, String message) {
        return switch (code) {
            case GENERIC_USER_ERROR -> raised(message);
            case DIVISION_BY_ZERO -> ErrorCode.DIVISION_BY_ZERO.error("Division by zero");
            case NUMERIC_VALUE_OUT_OF_RANGE, INVALID_CAST_ARGUMENT ->
                ErrorCode.OUT_OF_RANGE
                        .error("Numeric overflow: a result is out of range for its type")
                        .withRemedy("Cast an operand to a wider NUMBER, or to FLOAT.");
            case INVALID_FUNCTION_ARGUMENT ->
                message.contains("too large")
                        ? TrinoTemplates.refusal("A string or array of this size")
                        : ErrorCode.INVALID_ARGUMENT.error("A function was given a value outside its domain");
            case SUBQUERY_MULTIPLE_ROWS -> ErrorCode.TOO_MANY_ROWS.error(SEVERAL_ROWS);
            case NOT_SUPPORTED ->
                message.contains("correlated") ? TrinoTemplates.refusal("A correlated subquery of this shape") : null;
            case QUERY_TEXT_TOO_LARGE -> TrinoTemplates.refusal("A query of this length");
            default -> null;
        };
    }

    private static @Nullable FirnException raised(String message) {
        Matcher found = RAISED.matcher(message);
        if (!found.find()) {
            return null;
        }
        return Stream.of(ErrorCode.values())
                .filter(code -> code.name().equals(found.group(1)))
                .findFirst()
                .map(code -> code.error(found.group(2))
                        .withRemedy(code == ErrorCode.UNSUPPORTED ? TrinoTemplates.REMEDY : ""))
                .orElse(null);
    }
}
