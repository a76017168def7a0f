package dev.firn.statement.spi.ddl;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.ObjectSpec;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * Turns a kind's CREATE statement into a spec, and a spec into that statement. It checks the form of what is written, and
 * leaves the meaning to the {@link ObjectService}. The comment, the lifetime and the parameters are not its concern.
 */
public interface SqlAdapter<S extends ObjectSpec<S>> {
    /** Reads the options that it knows. The caller refuses those that are left. */
    S read(Statement.Create create, Options options, StatementContext context);

    /** Writes what {@link #read} would read back as the same spec, but for secrets. */
    void write(S spec, DdlWriter ddl);

    /**
     * Returns the adapter of a kind whose CREATE has only options.
     *
     * @param read gives the definition from the options
     * @param write adds the options of a definition
     */
    static <D> SqlAdapter<DefinitionSpec<D>> ofOptions(
            BiFunction<Options, StatementContext, D> read, BiConsumer<D, DdlWriter> write) {
        return new SqlAdapter<>() {
            @Override
            public DefinitionSpec<D> read(Statement.Create create, Options options, StatementContext context) {
                requireOptionsOnly(create);
                return DefinitionSpec.of(create.name().name(), read.apply(options, context));
            }

            @Override
            public void write(DefinitionSpec<D> spec, DdlWriter ddl) {
                write.accept(spec.definition(), ddl);
            }
        };
    }

    /** Refuses a statement with columns or a query. */
    static void requireOptionsOnly(Statement.Create create) {
        if (!create.columns().isEmpty()
                || !create.primaryKey().isEmpty()
                || create.query().isPresent()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error(create.command() + " takes neither columns nor a query")
                    .at(create.name().position());
        }
    }

    /** Returns the columns as they are declared. */
    static List<ColumnSpec> columns(Statement.Create create) {
        return create.columns().stream().map(SqlAdapter::column).toList();
    }

    static ColumnSpec column(ColumnDefinition declared) {
        ColumnSpec column = ColumnSpec.exactly(declared.name().name())
                .comment(declared.comment().orElse(""));
        column = declared.notNull() ? column.notNull() : column;
        column = declared.type().map(column::type).orElse(column);
        column = declared.defaultValue()
                .map(Fragment::text)
                .map(column::defaultValue)
                .orElse(column);
        return declared.virtual().map(Fragment::text).map(column::expression).orElse(column);
    }
}
