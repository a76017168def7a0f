package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column in the spec of a table or a view. It is immutable: a method that sets something returns a new column. */
public final class ColumnSpec {
    private final Parts parts;

    private record Parts(
            String name,
            @Nullable SqlType type,
            boolean nullable,
            @Nullable String defaultValue,
            @Nullable String expression,
            String comment) {}

    private ColumnSpec(Parts parts) {
        this.parts = parts;
    }

    /** Returns a nullable column. The name is read as SQL reads it: in upper case, unless it is in double quotes. */
    public static ColumnSpec of(String name, SqlType type) {
        return named(name).type(type);
    }

    /** Returns a column that takes its type from the query that fills it. */
    public static ColumnSpec named(String name) {
        return exactly(nameOf(name));
    }

    /** Returns a column whose name is stored just as it is given. */
    @Internal
    public static ColumnSpec exactly(String name) {
        return new ColumnSpec(new Parts(Objects.requireNonNull(name), null, true, null, null, ""));
    }

    /** Reads the name of a column as SQL does. */
    @Internal
    public static String nameOf(String text) {
        Name name = Name.parse(text);
        if (name.parts().size() > 1) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("'" + text + "' is not the name of a column")
                    .withRemedy("Put double quotes round a name that holds a dot.");
        }
        return name.last();
    }

    /** Returns the name as it is stored. */
    public String name() {
        return parts.name;
    }

    /** Returns the type, unless it is left to a query. */
    public Optional<SqlType> type() {
        return Optional.ofNullable(parts.type);
    }

    /** Sets the type. */
    public ColumnSpec type(SqlType type) {
        return new ColumnSpec(new Parts(
                parts.name,
                Objects.requireNonNull(type),
                parts.nullable,
                parts.defaultValue,
                parts.expression,
                parts.comment));
    }

    /** Tells whether the column takes NULL. */
    public boolean nullable() {
        return parts.nullable;
    }

    /** Makes the column refuse NULL. */
    public ColumnSpec notNull() {
        return new ColumnSpec(
                new Parts(parts.name, parts.type, false, parts.defaultValue, parts.expression, parts.comment));
    }

    /** Returns the SQL of the default. */
    public Optional<String> defaultValue() {
        return Optional.ofNullable(parts.defaultValue);
    }

    /** Sets the default of a managed table's column to an SQL expression, such as {@code "'new'"}. */
    public ColumnSpec defaultValue(String sql) {
        return new ColumnSpec(new Parts(
                parts.name, parts.type, parts.nullable, Objects.requireNonNull(sql), parts.expression, parts.comment));
    }

    /** Returns the SQL that computes the column. */
    public Optional<String> expression() {
        return Optional.ofNullable(parts.expression);
    }

    /** Makes an external table's column the value of an SQL expression, such as {@code "VALUE:url::STRING"}. */
    public ColumnSpec expression(String sql) {
        return new ColumnSpec(new Parts(
                parts.name,
                parts.type,
                parts.nullable,
                parts.defaultValue,
                Objects.requireNonNull(sql),
                parts.comment));
    }

    /** Returns the comment, which is empty if there is none. */
    public String comment() {
        return parts.comment;
    }

    /** Sets the comment. */
    public ColumnSpec comment(String comment) {
        return new ColumnSpec(new Parts(
                parts.name,
                parts.type,
                parts.nullable,
                parts.defaultValue,
                parts.expression,
                Objects.requireNonNull(comment)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnSpec column && parts.equals(column.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    @Override
    public String toString() {
        return Name.quote(parts.name)
                + type().map(type -> " " + type).orElse("")
                + (parts.nullable ? "" : " NOT NULL")
                + defaultValue().map(sql -> " DEFAULT " + sql).orElse("")
                + expression().map(sql -> " AS (" + sql + ")").orElse("");
    }
}
