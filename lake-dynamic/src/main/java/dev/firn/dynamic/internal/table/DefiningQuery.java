package dev.firn.dynamic.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition.StoredQuery;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.sql.spi.plan.Column;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.statement.spi.session.SessionParameter;
import dev.firn.statement.spi.session.SessionState;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The query of a dynamic table or a materialized view that is being defined, bound to its sources.
 *
 * @param columns those of the table that holds its rows
 * @param query as a table with those columns would store it
 */
public record DefiningQuery(
        StoredQuery stored, StoredQueryBinder.Bound bound, List<TableColumn> columns, BoundQuery query) {
    static final String SOURCE_SCHEMA = "SOURCE_SCHEMA";

    /**
     * Binds a spec's query. Unless the spec says where, names are looked up in the table's own schema, as a view's are, or
     * failing that in the session's.
     *
     * @param what the kind of object, for errors
     */
    public static DefiningQuery of(Declaration<?, DynamicTableSpec> declaration, String what, TargetLag lag) {
        DynamicTableSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        String text = spec.query()
                .map(source::stored)
                .orElseThrow(() -> ErrorCode.SYNTAX_ERROR.error("A " + what + " needs AS and a query"));
        source.requireStorable(text, "The query of a " + what + " cannot hold a parameter or a session variable");
        StoredQuery stored = new StoredQuery(
                text,
                sourceSchema(declaration),
                parameters(declaration),
                List.of(),
                !spec.columns().isEmpty());
        List<String> current = declaration.context().session().path();
        try {
            return bind(declaration, stored, lag);
        } catch (FirnException e) {
            if (e.code() != ErrorCode.OBJECT_NOT_FOUND
                    || current.size() < 2
                    || spec.sourceSchema().isPresent()) {
                throw e;
            }
            return bind(declaration, stored.in(current), lag);
        }
    }

    private static List<String> sourceSchema(Declaration<?, DynamicTableSpec> declaration) {
        List<String> parts = declaration.spec().sourceSchema().map(Name::parts).orElse(List.of());
        if (parts.size() > 2) {
            throw declaration.source().invalid(SOURCE_SCHEMA, "must be the name of a schema");
        }
        return parts.size() == 1 ? List.of(declaration.name().parts().get(0), parts.get(0)) : parts;
    }

    private static Map<String, String> parameters(Declaration<?, DynamicTableSpec> declaration) {
        SessionState session = declaration.context().session();
        Optional<String> zone = declaration.spec().timeZone().map(ZoneId::getId);
        Optional<Integer> weekStart = declaration.spec().weekStart();
        if (zone.isPresent() && !ZoneId.getAvailableZoneIds().contains(zone.get())) {
            throw declaration
                    .source()
                    .invalid(SessionParameter.TIMEZONE.name(), "must be an IANA name, such as 'Europe/Oslo'");
        } else if (weekStart.isPresent() && (weekStart.get() < 0 || weekStart.get() > 7)) {
            throw declaration
                    .source()
                    .invalid(SessionParameter.WEEK_START.name(), "must be a whole number from 0 to 7");
        }
        return Map.of(
                SessionParameter.TIMEZONE.name(), zone.orElse(session.parameter(SessionParameter.TIMEZONE)),
                SessionParameter.WEEK_START.name(),
                        weekStart.map(String::valueOf).orElse(session.parameter(SessionParameter.WEEK_START)));
    }

    private static DefiningQuery bind(Declaration<?, DynamicTableSpec> declaration, StoredQuery stored, TargetLag lag) {
        StatementContext context = declaration.context();
        SourceMap source = declaration.source();
        StoredQueryBinder.Bound bound = new StoredQueryBinder(
                        context.with(context.session().with(SessionState.Temporaries.REFUSED)), source.name())
                .check(declaration.name(), stored, binder -> source.bind(stored.text(), binder), lag);
        List<TableColumn> columns =
                columns(declaration.spec().columns(), bound.plan().output(), source);
        return new DefiningQuery(
                stored.giving(BoundQuery.shape(bound.plan())),
                bound,
                columns,
                new BoundQuery(bound.plan(), columns, bound.binder(), true));
    }

    private static List<TableColumn> columns(List<ColumnSpec> declared, List<Column> selected, SourceMap source) {
        if (declared.isEmpty()) {
            return selected.stream()
                    .map(column -> TableColumn.of(column.name(), column.type()))
                    .toList();
        } else if (declared.size() != selected.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The table has " + declared.size() + " columns, but the query gives " + selected.size());
        }
        List<TableColumn> columns = new ArrayList<>();
        for (ColumnSpec column : declared) {
            if (column.defaultValue().isPresent() || column.expression().isPresent()) {
                throw notPlain().at(source.column(column.name()));
            }
            columns.add(new TableColumn(
                    column.name(),
                    column.type().orElse(selected.get(columns.size()).type()),
                    column.nullable(),
                    Optional.empty(),
                    column.comment()));
        }
        return columns;
    }

    static FirnException notPlain() {
        return ErrorCode.INVALID_STATEMENT.error(
                "A column that a query fills has a name, a type, NOT NULL and a comment at most");
    }

    /** Returns the status of a new table with this query. */
    public DynamicTableDefinition.Status status(Instant now) {
        return DynamicTableDefinition.Status.of(GraphRevision.first(now, bound.inputs()));
    }

    /** Returns a spec with an object's query, all that the query's meaning depends on, its columns and its storage. */
    public static DynamicTableSpec describe(CatalogObject<DynamicTableDefinition> object, StatementContext context) {
        StoredQuery query = object.definition().query();
        TableStorage storage = new TableStorage(object, context);
        DynamicTableSpec spec = storage.describe(
                        DynamicTableSpec.named(object.name().toString()))
                .query(query.text())
                .columns(declaredColumns(query, storage.table().columns()));
        spec = query.schema().isEmpty() ? spec : spec.sourceSchema(new Name(query.schema()).toString());
        spec = unusual(SessionParameter.TIMEZONE, query, context)
                .map(ZoneId::of)
                .map(spec::timeZone)
                .orElse(spec);
        return unusual(SessionParameter.WEEK_START, query, context)
                .map(Integer::valueOf)
                .map(spec::weekStart)
                .orElse(spec);
    }

    /** Returns a parameter of the query, unless both a new session and this one would give the query that value anyway. */
    private static Optional<String> unusual(SessionParameter parameter, StoredQuery query, StatementContext context) {
        return Optional.ofNullable(query.parameters().get(parameter.name()))
                .filter(value -> !value.equals(parameter.initial())
                        || !value.equals(context.session().parameter(parameter)));
    }

    /** Returns the column list that gives a table these columns. It has a type only where the query gives another. */
    static List<ColumnSpec> declaredColumns(StoredQuery query, List<TableColumn> columns) {
        if (!query.listed()
                && columns.stream().allMatch(column -> column.comment().isEmpty())) {
            return List.of();
        }
        List<ColumnSpec> declared = new ArrayList<>();
        for (TableColumn column : columns) {
            ColumnSpec spec = ColumnSpec.exactly(column.name()).comment(column.comment());
            boolean retyped = query.listed()
                    && !query.columns().get(declared.size()).type().equals(column.type());
            spec = retyped ? spec.type(column.type()) : spec;
            declared.add(column.nullable() ? spec : spec.notNull());
        }
        return declared;
    }
}
