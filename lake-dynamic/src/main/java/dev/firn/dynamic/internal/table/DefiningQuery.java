package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition.StoredQuery;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.refresh.BoundQuery;
import dev.firn.dynamic.internal.refresh.StoredQueryBinder;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.Parameter;
import dev.firn.statement.spi.session.SessionState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The query of a CREATE statement, which binds.
 *
 * @param columns those of the table that holds its rows
 * @param query as a table with those columns would store it
 */
public record DefiningQuery(
        StoredQuery stored, StoredQueryBinder.Bound bound, List<TableColumn> columns, BoundQuery query) {
    /** Names are looked up in the table's own schema, as a view's are, or failing that in the session's. */
    public static DefiningQuery of(Statement.Create create, Name name, TargetLag lag, StatementContext context) {
        String what = create.kind().replace("ICEBERG ", "").toLowerCase(Locale.ROOT);
        Fragment<Query> query =
                create.query().orElseThrow(() -> ErrorCode.SYNTAX_ERROR.error("A " + what + " needs AS and a query"));
        try {
            Parser.query(query.text());
        } catch (FirnException e) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The query of a " + what + " cannot hold a parameter or a session variable")
                    .causedBy(e);
        }
        Map<String, String> parameters = Stream.of(Parameter.TIMEZONE, Parameter.WEEK_START)
                .collect(Collectors.toMap(Parameter::name, context.session()::parameter));
        StoredQuery stored = new StoredQuery(
                query.text(),
                List.of(),
                parameters,
                List.of(),
                !create.columns().isEmpty());
        List<String> current = context.session().path();
        try {
            return bind(create, name, stored, lag, context);
        } catch (FirnException e) {
            if (e.code() != ErrorCode.OBJECT_NOT_FOUND || current.size() < 2) {
                throw e;
            }
            return bind(create, name, stored.in(current), lag, context);
        }
    }

    private static DefiningQuery bind(
            Statement.Create create, Name name, StoredQuery stored, TargetLag lag, StatementContext context) {
        StoredQueryBinder.Bound bound = new StoredQueryBinder(
                        context.with(context.session().with(SessionState.Temporaries.REFUSED)),
                        create.name().position())
                .check(name, stored, create.query().orElseThrow().syntax(), lag);
        List<TableColumn> columns = columns(create, bound.plan().output());
        return new DefiningQuery(
                stored.giving(BoundQuery.shape(bound.plan())),
                bound,
                columns,
                new BoundQuery(bound.plan(), columns, bound.binder(), true));
    }

    private static List<TableColumn> columns(Statement.Create create, List<Column> selected) {
        List<ColumnDefinition> declared = create.columns();
        if (declared.isEmpty()) {
            return selected.stream()
                    .map(column -> TableColumn.of(column.name(), column.type()))
                    .toList();
        } else if (declared.size() != selected.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The table has " + declared.size() + " columns, but the query gives " + selected.size());
        }
        List<TableColumn> columns = new ArrayList<>();
        for (ColumnDefinition column : declared) {
            if (column.defaultValue().isPresent()
                    || column.virtual().isPresent()
                    || !create.primaryKey().isEmpty()) {
                throw ErrorCode.INVALID_STATEMENT
                        .error("A column that a query fills has a name, a type, NOT NULL and a comment at most")
                        .at(column.name().position());
            }
            columns.add(new TableColumn(
                    column.name().name(),
                    column.type().orElse(selected.get(columns.size()).type()),
                    !column.notNull(),
                    Optional.empty(),
                    column.comment().orElse("")));
        }
        return columns;
    }

    public DynamicTableDefinition.Status status(Instant now) {
        return DynamicTableDefinition.Status.of(GraphRevision.first(now, bound.inputs()));
    }
}
