package dev.firn.dynamic.internal.statement;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.IfExists;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.object.Traits;
import dev.firn.catalog.internal.table.TableColumn;
import dev.firn.catalog.internal.table.TableLayout;
import dev.firn.dml.internal.define.CreateTable;
import dev.firn.dml.internal.define.LayoutOptions;
import dev.firn.dynamic.internal.delta.Obstacle;
import dev.firn.dynamic.internal.refresh.BoundQuery;
import dev.firn.dynamic.internal.refresh.Graph;
import dev.firn.dynamic.internal.refresh.RefreshEvent;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.dynamic.internal.table.Definition.Mode;
import dev.firn.dynamic.internal.table.Definition.StoredQuery;
import dev.firn.dynamic.internal.table.Lag;
import dev.firn.engine.internal.session.Parameter;
import dev.firn.engine.internal.session.SessionState;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.TraitOptions;
import dev.firn.sql.internal.parse.Parser;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.syntax.ColumnDefinition;
import dev.firn.sql.internal.syntax.Fragment;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.Query;
import dev.firn.sql.internal.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** CREATE DYNAMIC TABLE. The table and its first rows commit together, so a failed replacement leaves the old one. */
final class CreateDynamicTable {
    private enum Initialize {
        ON_CREATE,
        ON_SCHEDULE
    }

    /** A query that binds, and what it was bound in. */
    private record Checked(StoredQuery stored, Graph.Bound bound) {}

    private final Statement.Create create;
    private final StatementContext context;
    private final Name name;

    private CreateDynamicTable(Statement.Create create, StatementContext context) {
        this.create = create;
        this.context = context;
        this.name = context.qualify(Definition.KIND, create.name());
    }

    static Result execute(Statement.Create create, StatementContext context) {
        try {
            return new CreateDynamicTable(create, context).run();
        } catch (FirnException e) {
            throw e.at(create.name().position());
        }
    }

    private Result run() {
        Definitions.requireLasting(create);
        Options options = new Options(create.options(), create.position());
        options.unsupported("SCHEDULER", "INITIALIZATION_WAREHOUSE", "IMMUTABLE WHERE", "BACKFILL FROM", "COPY GRANTS");
        Lag lag = Lag.read(options).orElseThrow(() -> options.missing("TARGET_LAG"));
        Optional<Name> warehouse = warehouse(options, context).or(context.session()::warehouse);
        Mode mode = mode(options);
        Initialize initialize = options.choice("INITIALIZE", Initialize.class).orElse(Initialize.ON_CREATE);
        TableLayout layout = LayoutOptions.read(options, context);
        Traits traits = TraitOptions.read(create, options, TraitOptions.OF_TABLE, context);
        String comment = options.text("COMMENT").orElse("");
        options.finish();

        IfExists ifExists = Definitions.ifExists(create);
        if (ifExists == IfExists.SKIP
                && context.transaction().objects().find(Definition.KIND, name).isPresent()) {
            return Result.status(name.last() + " already exists, statement succeeded.");
        }
        Checked query = check(lag);
        List<TableColumn> columns = columns(query.bound().plan().output());
        Optional<Obstacle> obstacle =
                new BoundQuery(query.bound().plan(), columns, query.bound().binder(), true).obstacle();
        Definition definition = new Definition(
                query.stored(),
                create.text(),
                create.kind().contains("ICEBERG"),
                lag,
                warehouse,
                mode,
                fullReason(mode, obstacle),
                Optional.empty(),
                Optional.empty(),
                false);
        CatalogObject<Definition> table = context.objects()
                .create(Definition.KIND, name, definition, comment, traits, ifExists)
                .orElseThrow();
        context.transaction().tables().create(table, columns, layout);
        if (initialize == Initialize.ON_CREATE) {
            new RefreshRun(context, RefreshEvent.Trigger.CREATION, create.name().position()).initialize(table);
        }
        String note = mode == Mode.AUTO
                ? obstacle.map(reason -> " " + reason + ", so it refreshes in full.")
                        .orElse("")
                : "";
        return Result.status(
                "Dynamic table " + name.last() + " successfully created." + note + CreateTable.warnings(columns));
    }

    static Optional<Name> warehouse(Options options, StatementContext context) {
        return options.name("WAREHOUSE")
                .map(warehouse -> context.require(Kinds.WAREHOUSE, warehouse).name());
    }

    private static Mode mode(Options options) {
        String word = options.keyword("REFRESH_MODE").orElse("AUTO");
        if (word.equals("ADAPTIVE")) {
            throw ErrorCode.UNSUPPORTED
                    .error("REFRESH_MODE = ADAPTIVE is not supported")
                    .at(options.position("REFRESH_MODE"));
        }
        return Stream.of(Mode.values())
                .filter(mode -> mode.name().equals(word))
                .findFirst()
                .orElseThrow(() -> options.invalid("REFRESH_MODE", "must be AUTO, INCREMENTAL or FULL"));
    }

    private static Optional<String> fullReason(Mode mode, Optional<Obstacle> obstacle) {
        if (mode == Mode.INCREMENTAL && obstacle.isPresent()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(obstacle.get() + ", so it cannot refresh incrementally")
                    .withRemedy("Use REFRESH_MODE = AUTO or FULL.");
        }
        return mode == Mode.FULL ? Optional.of("REFRESH_MODE is FULL") : obstacle.map(Obstacle::toString);
    }

    /** Names are looked up in the table's own schema, as a view's are, or failing that in the session's. */
    private Checked check(Lag lag) {
        Fragment<Query> query =
                create.query().orElseThrow(() -> ErrorCode.SYNTAX_ERROR.error("A dynamic table needs AS and a query"));
        try {
            Parser.query(query.text());
        } catch (FirnException e) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The query of a dynamic table cannot hold a parameter or a session variable")
                    .causedBy(e);
        }
        List<String> current = context.session().path();
        try {
            return check(query, List.of(), lag);
        } catch (FirnException e) {
            if (e.code() != ErrorCode.OBJECT_NOT_FOUND || current.size() < 2) {
                throw e;
            }
            return check(query, current, lag);
        }
    }

    private Checked check(Fragment<Query> query, List<String> schema, Lag lag) {
        Map<String, String> parameters = Stream.of(Parameter.TIMEZONE, Parameter.WEEK_START)
                .collect(Collectors.toMap(Parameter::name, context.session()::parameter));
        Graph.Bound bound = new Graph(
                        context.with(context.session().with(SessionState.Temporaries.REFUSED)),
                        create.name().position())
                .check(name, new StoredQuery(query.text(), schema, parameters, List.of()), query.syntax(), lag);
        return new Checked(new StoredQuery(query.text(), schema, parameters, BoundQuery.shape(bound.plan())), bound);
    }

    private List<TableColumn> columns(List<Column> selected) {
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
                        .error("A column of a dynamic table has a name, a type, NOT NULL and a comment at most")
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
}
