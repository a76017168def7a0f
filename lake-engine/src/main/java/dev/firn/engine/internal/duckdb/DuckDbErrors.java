package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns DuckDB's failures into Firn's errors. DuckDB's own text stays in the cause. */
final class DuckDbErrors {
    private static final Pattern FILE = Pattern.compile("[\"']((?:/|[A-Za-z]:\\\\)[^\"']+)[\"']");
    private static final List<Rule> RULES = List.of(
            new Rule("^INTERRUPT|^Interrupt", ErrorCode.CANCELLED, "The statement was cancelled", ""),
            new Rule(
                    "No space left|Disk quota|max_temp_directory_size",
                    ErrorCode.OUT_OF_RESOURCES,
                    "The disk or the scratch space is full",
                    "Free some space, or raise scratch_size."),
            new Rule(
                    "^Out of Memory",
                    ErrorCode.OUT_OF_RESOURCES,
                    "The warehouse ran out of memory",
                    "Raise engine_memory, or lower engine_threads."),
            new Rule("Division by zero", ErrorCode.DIVISION_BY_ZERO, "Division by zero", ""),
            new Rule(
                    "More than one row returned by a subquery",
                    ErrorCode.TOO_MANY_ROWS,
                    "Single-row subquery returns more than one row",
                    ""),
            new Rule(
                    "^Out of Range|^Conversion Error.*(out of range|[Cc]ould not cast value|[Oo]verflow)",
                    ErrorCode.OUT_OF_RANGE,
                    "Numeric overflow: a result is out of range for its type",
                    "Cast an operand to a wider NUMBER, or to FLOAT."),
            new Rule(
                    "^IO Error|Parquet file|magic bytes|TProtocolException|don't know what type|[Cc]orrupt|decompress",
                    ErrorCode.STORAGE_FAILURE,
                    "A data file cannot be read or written",
                    ""),
            new Rule("^Conversion Error", ErrorCode.INVALID_CAST, "A value cannot be converted to its type", ""),
            new Rule(
                    "^Not implemented|^Binder Error.*(not supported|not yet|correlated)",
                    ErrorCode.UNSUPPORTED,
                    "The warehouse cannot run a query of this shape",
                    "Try a join in place of a correlated subquery, or a simpler window."));

    private record Rule(Pattern sign, ErrorCode code, String problem, String remedy) {
        Rule(String sign, ErrorCode code, String problem, String remedy) {
            this(Pattern.compile(sign, Pattern.MULTILINE), code, problem, remedy);
        }
    }

    private DuckDbErrors() {}

    static FirnException of(SQLException failure) {
        String message =
                String.valueOf(failure.getMessage()).replaceAll("(?m)^(Error: |Query failed: |LINE \\d+:.*)", "");
        for (Rule rule : RULES) {
            if (rule.sign().matcher(message).find()) {
                Matcher file = FILE.matcher(message);
                String where = rule.code() == ErrorCode.STORAGE_FAILURE && file.find() ? ": " + file.group(1) : "";
                return rule.code()
                        .error(rule.problem() + where)
                        .withRemedy(rule.remedy())
                        .causedBy(failure);
            }
        }
        return ErrorCode.INTERNAL
                .error("The warehouse failed to run the statement")
                .withRemedy("This is a bug in Firn; please report it with the exception's cause.")
                .causedBy(failure);
    }
}
