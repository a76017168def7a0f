package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.dml.internal.define.CreateTable;
import dev.firn.dml.internal.define.LayoutOptions;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.delta.FullRefreshReason;
import dev.firn.dynamic.internal.refresh.Backfill;
import dev.firn.dynamic.internal.refresh.FrozenRegion;
import dev.firn.dynamic.internal.refresh.RefreshExplanation;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.refresh.RefreshWarehouses;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.List;
import java.util.Optional;

/** CREATE DYNAMIC TABLE. The table and its first rows commit together, so a failed replacement leaves the old one. */
public final class CreateDynamicTable {
    private enum Initialize {
        ON_CREATE,
        ON_SCHEDULE
    }

    /** All that the statement says of the table but its name. */
    record Wanted(
            DynamicTableDefinition definition,
            List<TableColumn> columns,
            TableLayout layout,
            Traits traits,
            String comment) {}

    private final Statement.Create create;
    private final StatementContext context;
    private final Name name;

    private final boolean explaining;

    private CreateDynamicTable(Statement.Create create, boolean explaining, StatementContext context) {
        this.explaining = explaining;
        this.create = create;
        this.context = context;
        this.name = context.qualify(DynamicTableDefinition.KIND, create.name());
    }

    public static Result execute(Statement.Create create, StatementContext context) {
        return execute(create, false, context);
    }

    /** Says how the table would refresh, and makes nothing. */
    public static Result explain(Statement.Explain explain, StatementContext context) {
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
        DynamicTableDefinition.Schedule schedule = ScheduleOptions.read(options, context);
        RefreshMode mode = options.choice("REFRESH_MODE", RefreshMode.class).orElse(RefreshMode.AUTO);
        Initialize initialize = options.choice("INITIALIZE", Initialize.class).orElse(Initialize.ON_CREATE);
        TableLayout layout = LayoutOptions.read(options, context);
        Traits traits = TraitOptions.read(create, options, ParameterValues.OF_TABLE, context);
        String comment = options.text("COMMENT").orElse("");
        Optional<String> frozen = FrozenRegion.read(options);
        Optional<Option.Source> backfill = options.source(Backfill.OPTION);
        if (backfill.isPresent() && (frozen.isEmpty() || initialize != Initialize.ON_CREATE)) {
            throw options.invalid(Backfill.OPTION, "needs IMMUTABLE WHERE, and INITIALIZE = ON_CREATE");
        }
        options.finish();

        Optional<CatalogObject<DynamicTableDefinition>> old =
                context.transaction().objects().find(DynamicTableDefinition.KIND, name);
        if (!explaining && create.existing() == Statement.Existing.KEEP && old.isPresent()) {
            return Result.status(name.last() + " already exists, statement succeeded.");
        }
        DefiningQuery query = DefiningQuery.of(create, name, schedule.lag(), context);
        DynamicTableDefinition definition = new DynamicTableDefinition(
                query.stored(),
                create.text(),
                create.kind().contains("ICEBERG"),
                schedule,
                mode,
                fullReason(mode, query.query().obstacle()),
                frozen,
                query.status(context.now()));
        if (explaining) {
            return RefreshExplanation.explain(definition, query.bound(), query.columns(), context);
        }
        Wanted wanted = new Wanted(definition, query.columns(), layout, traits, comment);
        Position region = options.position(FrozenRegion.OPTION);
        if (create.existing() == Statement.Existing.ALTER && old.isPresent()) {
            return Redefinition.apply(old.get(), wanted, create.name().position(), region, context);
        }
        old.ifPresent(replaced -> GraphRevision.end(replaced, context.transaction(), context.now()));
        make(wanted, initialize, backfill.map(source -> Backfill.rows(source, query.columns(), context)), region);
        return Result.status("Dynamic table " + name.last() + " successfully created." + notes(wanted));
    }

    private void make(Wanted wanted, Initialize initialize, Optional<Plan> backfill, Position region) {
        IfExists ifExists =
                create.existing() == Statement.Existing.ALTER ? IfExists.FAIL : Definitions.ifExists(create);
        CatalogObject<DynamicTableDefinition> table = context.objects()
                .create(
                        DynamicTableDefinition.KIND,
                        name,
                        wanted.definition(),
                        wanted.comment(),
                        wanted.traits(),
                        ifExists)
                .orElseThrow();
        FrozenRegion.of(table, wanted.columns(), context, region);
        context.transaction().tables().create(table, wanted.columns(), wanted.layout());
        RefreshWarehouses.check(table, context, create.name().position());
        if (initialize == Initialize.ON_CREATE) {
            new RefreshRun(context, RefreshTrigger.CREATION, create.name().position()).initialize(table, backfill);
        }
    }

    /** Returns a sentence, with a space before it, for each thing about the table that may surprise. */
    static String notes(Wanted wanted) {
        DynamicTableDefinition definition = wanted.definition();
        return definition
                        .fullReason()
                        .filter(reason -> definition.mode() == RefreshMode.AUTO)
                        .map(reason -> " " + reason + ", so it refreshes in full.")
                        .orElse("")
                + (definition.lag().equals(TargetLag.DOWNSTREAM)
                        ? " Warning: it is scheduled only while a table with a time for its lag reads it."
                        : "")
                + CreateTable.warnings(wanted.columns());
    }

    private static Optional<String> fullReason(RefreshMode mode, Optional<FullRefreshReason> obstacle) {
        if ((mode == RefreshMode.INCREMENTAL || mode == RefreshMode.ADAPTIVE) && obstacle.isPresent()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(obstacle.get() + ", so it cannot refresh incrementally")
                    .withRemedy("Use REFRESH_MODE = AUTO or FULL.");
        }
        return mode == RefreshMode.FULL
                ? Optional.of("REFRESH_MODE is FULL")
                : obstacle.map(FullRefreshReason::toString);
    }
}
