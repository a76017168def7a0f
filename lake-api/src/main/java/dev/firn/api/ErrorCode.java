package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;

/** Why an operation failed. Names and SQLSTATEs are stable; new codes may be added. */
public enum ErrorCode {
    /** The text is not SQL. */
    SYNTAX_ERROR("42601"),
    /** The statement parses, but breaks a rule of the language. */
    INVALID_STATEMENT("42000"),
    /** No table, schema or other object has this name. */
    OBJECT_NOT_FOUND("42S02"),
    /** The session's roles lack a privilege. */
    NOT_AUTHORIZED("42501"),
    /** The name is taken. */
    OBJECT_EXISTS("42710"),
    /** The object exists, but is of a kind that does not allow this. */
    WRONG_OBJECT_KIND("42809"),
    /** Other objects depend on this one. */
    OBJECT_IN_USE("55006"),
    /** The object or session is not in a state that allows this. */
    INVALID_STATE("55000"),
    /** No column in scope has this name. */
    COLUMN_NOT_FOUND("42703"),
    /** Several columns in scope have this name. */
    AMBIGUOUS_NAME("42702"),
    /** No function has this name. */
    FUNCTION_NOT_FOUND("42883"),
    /** A value's type does not fit where it stands. */
    TYPE_MISMATCH("42804"),
    /** An option or setting is unknown, missing or has a bad value. */
    INVALID_OPTION("22023"),
    /** A function was given a value outside its domain. */
    INVALID_ARGUMENT("22023"),
    /** A value cannot be converted to the type asked for. */
    INVALID_CAST("22018"),
    /** A number or date does not fit its type. */
    OUT_OF_RANGE("22003"),
    /** A string is longer than its type allows. */
    STRING_TOO_LONG("22001"),
    /** A number was divided by zero. */
    DIVISION_BY_ZERO("22012"),
    /** Text or a staged file is not in the format that it should have. */
    MALFORMED_DATA("22000"),
    /** NULL was written to a NOT NULL column. */
    NULL_NOT_ALLOWED("23502"),
    /** Several rows stand where at most one may. */
    TOO_MANY_ROWS("21000"),
    /** The operation is not allowed inside, or outside, a transaction. */
    INVALID_TRANSACTION_STATE("25000"),
    /** A concurrent commit changed what this one read. Nothing was committed. */
    CONFLICT("40001"),
    /** The commit may or may not have taken effect. */
    COMMIT_UNKNOWN("40003"),
    /** The statement was cancelled or timed out. */
    CANCELLED("57014"),
    /** The statement is past a documented limit. */
    LIMIT_EXCEEDED("54000"),
    /** Memory or disk space ran out. */
    OUT_OF_RESOURCES("53000"),
    /** A volume, stage or metastore could not be read or written. */
    STORAGE_FAILURE("58030"),
    /** A warehouse on other machines could not be reached, or failed. Nothing was committed. */
    WAREHOUSE_FAILURE("58000"),
    /** Firn has not built this. */
    UNSUPPORTED("0A000"),
    /** A bug in Firn. */
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    /** Returns the five characters that JDBC reports for this code. */
    public String sqlState() {
        return sqlState;
    }

    /** Returns an exception with this code. The message is one sentence, without its full stop. */
    @Internal
    public FirnException error(String problem) {
        return new FirnException(this, problem);
    }
}
