package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.StorageSql;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.dynamic.internal.refresh.RefreshWarehouses;
import dev.firn.dynamic.internal.schedule.DependencyGraph;
import dev.firn.dynamic.internal.schedule.Suspensions;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ParameterOptions;
import dev.firn.statement.spi.ddl.ParameterValues;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** ALTER DYNAMIC TABLE. */
final class AlterDynamicTable {
    private static final Set<String> OPERATING_OPTIONS = Set.of(
            DynamicTableService.TARGET_LAG,
            DynamicTableService.WAREHOUSE,
            DynamicTableService.INITIALIZATION_WAREHOUSE);

    private final CatalogObject<DynamicTableDefinition> table;
    private final Statement.Alter alter;
    private final StatementContext context;
    private final TableStorage storage;

    private AlterDynamicTable(
            CatalogObject<DynamicTableDefinition> table, Statement.Alter alter, StatementContext context) {
        this.table = table;
        this.alter = alter;
        this.context = context;
        this.storage = new TableStorage(table, context);
    }

    static Result execute(Statement.Alter alter, StatementContext context) {
        return ManualRefresh.isAskedBy(alter)
                ? ManualRefresh.execute(DynamicTableDefinition.KIND, alter, context)
                : AlterStatements.alter(
                        DynamicTableDefinition.KIND,
                        alter,
                        context,
                        table -> new AlterDynamicTable(table, alter, context).run());
    }

    /** Tells whether OPERATE is enough for an action. */
    static boolean isOperating(Alteration action) {
        return action instanceof Alteration.Refresh
                || Set.of(Alteration.REFRESH_FULL, new Alteration.Other("SUSPEND"), new Alteration.Other("RESUME"))
                        .contains(action)
                || (action instanceof Alteration.Set set
                        && set.options().stream().map(Option::name).allMatch(OPERATING_OPTIONS::contains));
    }

    private void run() {
        Alteration action = alter.action();
        if (action instanceof Alteration.Set set) {
            set(new Options(set.options(), alter.position()));
        } else if (action instanceof Alteration.Unset unset) {
            unset(unset.names());
        } else if (action.equals(new Alteration.Other("SUSPEND"))) {
            new Suspensions(context).suspend(table);
        } else if (action.equals(new Alteration.Other("RESUME"))) {
            new Suspensions(context).resume(table);
        } else if (action instanceof Alteration.OfTable own) {
            evolve(own.action());
        } else {
            move();
        }
    }

    private void set(Options options) {
        DynamicTableDefinition definition = table.definition();
        boolean changesWork = options.remaining().stream()
                .anyMatch(name -> name.endsWith("WAREHOUSE") || name.equals(FrozenRegion.OPTION));
        DynamicTableDefinition.Schedule schedule = ScheduleOptions.set(definition.schedule(), options, context);
        CatalogObject<DynamicTableDefinition> changed = AlterStatements.set(
                        table, options, ParameterValues.OF_TABLE, context)
                .withDefinition(definition
                        .withSchedule(schedule)
                        .withFrozen(DynamicTableSql.immutableWhere(options).or(definition::frozen)));
        FrozenRegion.of(changed, storage.table().columns(), context, options.position(FrozenRegion.OPTION));
        StorageSql.set(options, storage);
        if (options.remaining().contains("REFRESH_MODE")) {
            throw options.invalid("REFRESH_MODE", "cannot be set by ALTER").withRemedy("Use CREATE OR ALTER.");
        }
        options.finish();
        GraphRevision.update(table, changed, context.transaction(), context.now());
        if (changesWork) {
            RefreshWarehouses.check(changed, context, alter.name().position());
        }
        if (!schedule.lag().equals(definition.lag()) && !schedule.lag().manual()) {
            new StoredQueryBinder(context, alter.name().position()).checkLag(changed, schedule.lag());
            checkConsumers(schedule.lag());
        }
    }

    private void checkConsumers(TargetLag lag) {
        DependencyGraph graph = DependencyGraph.of(context);
        for (CatalogObject<DynamicTableDefinition> other : graph.tables()) {
            if (other.definition().lag().isShorterThan(lag) && graph.reads(other, table)) {
                throw ErrorCode.INVALID_OPTION
                        .error("A target lag of " + lag + " is longer than that of " + other.name()
                                + ", which reads the table: "
                                + other.definition().lag())
                        .withRemedy("Change that lag first, or use DOWNSTREAM.");
            }
        }
    }

    private void unset(List<Identifier> names) {
        CatalogObject<DynamicTableDefinition> changed = table;
        for (Identifier name : names) {
            DynamicTableDefinition definition = changed.definition();
            if (name.name().equals(FrozenRegion.OPTION)) {
                changed = changed.withDefinition(definition.withFrozen(Optional.empty()));
            } else if (name.name().equals(DynamicTableService.INITIALIZATION_WAREHOUSE)) {
                changed = changed.withDefinition(definition.withSchedule(new DynamicTableDefinition.Schedule(
                        definition.lag(), definition.schedule().warehouse(), Optional.empty())));
            } else if (!StorageSql.unset(name.name(), storage)) {
                changed = ParameterOptions.unset(changed, name, ParameterValues.OF_TABLE);
            }
        }
        context.objects().update(changed);
    }

    private void evolve(TableAlteration action) {
        if (action instanceof TableAlteration.DropClustering) {
            storage.clusterBy(List.of());
        } else if (action instanceof TableAlteration.ChangeColumns columns
                && columns.changes().stream().allMatch(TableAlteration.Comment.class::isInstance)) {
            columns.changes().forEach(change -> comment((TableAlteration.Comment) change));
        } else {
            throw ErrorCode.INVALID_STATEMENT
                    .error("ALTER cannot change the columns or the partitioning of a dynamic table")
                    .withRemedy("Use CREATE OR ALTER.");
        }
    }

    private void comment(TableAlteration.Comment comment) {
        IcebergTable rows = storage.table();
        int ordinal = rows.columns().stream()
                .map(TableColumn::name)
                .toList()
                .indexOf(comment.column().name());
        if (ordinal < 0) {
            throw ErrorCode.COLUMN_NOT_FOUND
                    .error("Column " + Name.quote(comment.column().name()) + " not found in " + table.name())
                    .at(comment.column().position());
        }
        context.transaction().tables().change(rows, new SchemaDraft(rows.metadata()).comment(ordinal, comment.text()));
    }

    /** Carries out RENAME or SWAP. Sources are found by name, so a new name can close a cycle, which is refused. */
    private void move() {
        AlterStatements.move(DynamicTableDefinition.KIND, table, alter, context);
        DependencyGraph graph = DependencyGraph.of(context);
        for (CatalogObject<DynamicTableDefinition> moved : graph.tables()) {
            if ((moved.id().equals(table.id()) || moved.name().equals(table.name())) && graph.reads(moved, moved)) {
                throw moved.error(ErrorCode.INVALID_STATEMENT, "would read itself, in a cycle");
            }
        }
    }
}
