package dev.firn.statement.spi.ddl;

import dev.firn.api.ColumnSpec;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.volume.spi.location.Credentials;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the text of a CREATE statement, in which every name and string is quoted so that it reads back as it was. */
public final class DdlWriter {
    private final List<String> clauses = new ArrayList<>();
    private String elements = "";
    private String body = "";
    private List<String> schema = List.of();

    /** Lists the columns after the name, and then constraints as SQL. It does nothing if there are none. */
    public DdlWriter columns(List<ColumnSpec> columns, String... constraints) {
        if (!columns.isEmpty()) {
            elements = Stream.concat(columns.stream().map(DdlWriter::column), Stream.of(constraints))
                    .collect(Collectors.joining(",\n\t", " (\n\t", "\n)"));
        }
        return this;
    }

    private static String column(ColumnSpec column) {
        return Spelling.name(column.name())
                + column.type().map(type -> " " + Spelling.type(type)).orElse("")
                + column.expression().map(sql -> " AS (" + sql + ")").orElse("")
                + (column.nullable() ? "" : " NOT NULL")
                + column.defaultValue().map(sql -> " DEFAULT " + sql).orElse("")
                + (column.comment().isEmpty() ? "" : " COMMENT " + Spelling.string(column.comment()));
    }

    /** Puts SQL straight after the name, as a function's parameters are. */
    public DdlWriter signature(String sql) {
        elements = sql;
        return this;
    }

    /** Adds a clause, which is SQL already. */
    public DdlWriter clause(String sql) {
        clauses.add(sql);
        return this;
    }

    /**
     * Adds {@code NAME = value}. A String is quoted, a {@link Name} spelled, a List put in parentheses, and a Boolean,
     * number or enum constant left bare. Null, an empty Optional or an empty List adds nothing.
     */
    public DdlWriter option(String name, @Nullable Object value) {
        Object present = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        return present == null || (present instanceof List<?> list && list.isEmpty())
                ? this
                : clause(name + " = " + literal(present));
    }

    /** Returns options in parentheses, as a value for {@link #option}. */
    public static Object group(Consumer<DdlWriter> options) {
        DdlWriter inner = new DdlWriter();
        options.accept(inner);
        return new Sql("(" + String.join(" ", inner.clauses) + ")");
    }

    /** Returns SQL as a value for {@link #option}, which leaves it as it is. */
    public static Object sql(String text) {
        return new Sql(text);
    }

    private record Sql(String text) {}

    private static String literal(Object value) {
        if (value instanceof Sql sql) {
            return sql.text();
        } else if (value instanceof Name name) {
            return Spelling.name(name);
        } else if (value instanceof List<?> list) {
            return list.stream().map(DdlWriter::literal).collect(Collectors.joining(", ", "(", ")"));
        } else if (value instanceof Boolean || value instanceof Number || value instanceof Enum) {
            return value.toString().toUpperCase(Locale.ROOT);
        }
        return Spelling.string(value.toString());
    }

    /** Adds an option whose value is a secret: itself if it only names a variable, and otherwise {@link #withheld}. */
    public DdlWriter secret(String name, String value) {
        return Credentials.isReference(value) ? option(name, value) : withheld(name);
    }

    /** Adds a comment that says which secret the statement leaves out. */
    public DdlWriter withheld(String option) {
        return clause("/* " + option + " not shown */");
    }

    /** Adds the option COMMENT, unless the text is empty. */
    public DdlWriter comment(String text) {
        return option("COMMENT", text.isEmpty() ? null : text);
    }

    /**
     * Returns another object's full name as the statement should have it. Unless the statement's names are qualified, that is
     * without the database and schema that it shares with the new object, so that the statement also runs in a copy of them.
     */
    public Name relative(Name other) {
        List<String> parts = other.parts();
        int shared = 0;
        while (shared < Math.min(schema.size(), parts.size() - 1)
                && schema.get(shared).equals(parts.get(shared))) {
            shared++;
        }
        return new Name(parts.subList(shared, parts.size()));
    }

    /** Ends the statement with AS and this SQL. */
    public DdlWriter as(String sql) {
        body = " as " + SourceMap.trimmed(sql);
        return this;
    }

    /** Returns the statement that creates an object, under its full name or only the last part of it. */
    public static <S extends ObjectSpec<S>> String statement(
            String kind, S spec, SqlAdapter<S> sql, boolean qualified) {
        DdlWriter ddl = new DdlWriter();
        List<String> parts = spec.name().parts();
        ddl.schema = qualified ? List.of() : parts.subList(0, parts.size() - 1);
        sql.write(spec, ddl);
        spec.parameters()
                .forEach((name, value) ->
                        ddl.option(name, ObjectParameter.valueOf(name).isText() ? value : new Sql(value)));
        ddl.comment(spec.comment());
        return ddl.text(
                spec.lifetime() == Lifetime.PERMANENT ? kind : spec.lifetime() + " " + kind, spec.name(), qualified);
    }

    /** Returns the statement with all that has been added. */
    public String text(String kind, Name name, boolean qualified) {
        return "create or replace " + kind + " " + (qualified ? Spelling.name(name) : Spelling.name(name.last()))
                + elements + clauses.stream().map(clause -> "\n" + clause).collect(Collectors.joining()) + body + ";";
    }
}
