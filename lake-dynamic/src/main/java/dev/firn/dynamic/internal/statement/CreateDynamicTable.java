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
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.delta.Obstacle;
import dev.firn.dynamic.internal.refresh.Backfill;
import dev.firn.dynamic.internal.refresh.BoundQuery;
import dev.firn.dynamic.internal.refresh.Graph;
import dev.firn.dynamic.internal.refresh.RefreshPlan;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.refresh.Region;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.dynamic.internal.table.Definition.Mode;
import dev.firn.dynamic.internal.table.Definition.StoredQuery;
import dev.firn.dynamic.internal.table.Lag;
import dev.firn.dynamic.internal.table.Track;
import dev.firn.engine.internal.session.Parameter;
import dev.firn.engine.internal.session.SessionState;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.TraitOptions;
import dev.firn.sql.internal.parse.Parser;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.syntax.ColumnDefinition;
import dev.firn.sql.internal.syntax.Fragment;
import dev.firn.sql.internal.syntax.Option;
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

    private final boolean explaining;

    private CreateDynamicTable(Statement.Create create, boolean explaining, StatementContext context) {
        this.explaining = explaining;
        this.create = create;
        this.context = context;
        this.name = context.qualify(Definition.KIND, create.name());
    }

    static Result execute(Statement.Create create, StatementContext context) {
        return execute(create, false, context);
    }

    /** Says how the table would refresh, and makes nothing. */
    static Result explain(Statement.Explain explain, StatementContext context) {
        return execute((Statement.Create) explain.explained(), true, context);
    }

    private static Result execute(Statement.Create create, boolean explaining, StatementContext context) {
        try {
            return new CreateDynamicTable(create, explaining, context).run();
        } catch (FirnException e) {
            throw e.at(create.name().position());
        }
    }

    private Result run() {
        Definitions.requireLasting(create);
        Options options = new Options(create.options(), create.position());
        options.unsupported("INITIALIZATION_WAREHOUSE", "COPY GRANTS");
        Lag lag = Lag.read(options, context).orElseThrow(() -> options.missing("TARGET_LAG"));
        Optional<Name> warehouse = warehouse(options, context).or(context.session()::warehouse);
        Mode mode = mode(options);
        Initialize initialize = options.choice("INITIALIZE", Initialize.class).orElse(Initialize.ON_CREATE);
        TableLayout layout = LayoutOptions.read(options, context);
        Traits traits = TraitOptions.read(create, options, TraitOptions.OF_TABLE, context);
        String comment = options.text("COMMENT").orElse("");
        Optional<String> frozen = Region.read(options);
        Optional<Option.Source> backfill = options.source(Backfill.OPTION);
        if (backfill.isPresent() && (frozen.isEmpty() || initialize != Initialize.ON_CREATE)) {
            throw options.invalid(Backfill.OPTION, "needs IMMUTABLE WHERE, and INITIALIZE = ON_CREATE");
        }
        options.finish();

        IfExists ifExists = Definitions.ifExists(create);
        if (!explaining
                && ifExists == IfExists.SKIP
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
                frozen,
                Optional.empty(),
                Optional.empty(),
                false,
                Track.NEW);
        if (explaining) {
            return RefreshPlan.explain(definition, query.bound(), columns, context);
        }
        Optional<Plan> frozenRows = backfill.map(source -> Backfill.rows(source, columns, context));
        CatalogObject<Definition> table = context.objects()
                .create(Definition.KIND, name, definition, comment, traits, ifExists)
                .orElseThrow();
        Region.of(table, columns, context, options.position(Region.OPTION));
        context.transaction().tables().create(table, columns, layout);
        if (initialize == Initialize.ON_CREATE) {
            new RefreshRun(context, RefreshTrigger.CREATION, create.name().position()).initialize(table, frozenRows);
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
        return options.choice("REFRESH_MODE", Mode.class).orElse(Mode.AUTO);
    }

    private static Optional<String> fullReason(Mode mode, Optional<Obstacle> obstacle) {
        if ((mode == Mode.INCREMENTAL || mode == Mode.ADAPTIVE) && obstacle.isPresent()) {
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
