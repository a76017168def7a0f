package dev.firn.dynamic.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.DynamicTableSpec.Initialize;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.delta.FullRefreshReason;
import dev.firn.dynamic.internal.query.Backfill;
import dev.firn.dynamic.internal.query.ColumnEvolution;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.refresh.RefreshExplanation;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.refresh.RefreshWarehouses;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Creates and changes dynamic tables. A new table and its first rows commit together, so a failed replacement leaves the old
 * table whole.
 */
final class DynamicTableService implements ObjectService<DynamicTableDefinition, DynamicTableSpec> {
    static final String ICEBERG_SPELLING = "DYNAMIC ICEBERG TABLE";
    static final String TARGET_LAG = "TARGET_LAG";
    static final String WAREHOUSE = "WAREHOUSE";
    static final String INITIALIZATION_WAREHOUSE = "INITIALIZATION_WAREHOUSE";

    @Override
    public ObjectKind<DynamicTableDefinition> kind() {
        return DynamicTableDefinition.KIND;
    }

    @Override
    public String spelling(DynamicTableSpec spec) {
        return spec.iceberg().orElse(true) ? ICEBERG_SPELLING : kind().label();
    }

    @Override
    public Set<Lifetime> lifetimes() {
        return Set.of(Lifetime.PERMANENT, Lifetime.TRANSIENT);
    }

    @Override
    public List<ObjectParameter> parameters() {
        return ParameterValues.OF_TABLE;
    }

    /** A checked spec: the definition that it stands for, and its bound query. */
    private record Checked(DynamicTableDefinition definition, DefiningQuery query) {}

    private Checked check(Declaration<DynamicTableDefinition, DynamicTableSpec> declaration, boolean iceberg) {
        DynamicTableSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        DynamicTableDefinition.Schedule schedule = schedule(declaration);
        if (spec.backfillFrom().isPresent()
                && (spec.immutableWhere().isEmpty() || spec.initialize() != Initialize.ON_CREATE)) {
            throw source.invalid(Backfill.OPTION, "needs IMMUTABLE WHERE, and INITIALIZE = ON_CREATE");
        }
        DefiningQuery query = DefiningQuery.of(declaration, "dynamic table", schedule.lag());
        return new Checked(
                new DynamicTableDefinition(
                        query.stored(),
                        source.text()
                                .orElseGet(() -> DdlWriter.statement(
                                        spelling(spec.iceberg(iceberg)), spec, new DynamicTableSql(), true)),
                        iceberg,
                        schedule,
                        spec.refreshMode(),
                        fullReason(spec.refreshMode(), query.query().obstacle()),
                        spec.immutableWhere().map(source::stored),
                        query.status(declaration.context().now())),
                query);
    }

    private static DynamicTableDefinition.Schedule schedule(Declaration<?, DynamicTableSpec> declaration) {
        DynamicTableSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        StatementContext context = declaration.context();
        TargetLag lag = spec.targetLag().orElseThrow(() -> source.invalid(TARGET_LAG, "is required"));
        return new DynamicTableDefinition.Schedule(
                checkedLag(lag, source.option(TARGET_LAG), context),
                spec.warehouse()
                        .map(name -> declaration
                                .require(Kinds.WAREHOUSE, name, WAREHOUSE)
                                .name())
                        .or(context.session()::warehouse),
                spec.initializationWarehouse()
                        .map(name -> declaration
                                .require(Kinds.WAREHOUSE, name, INITIALIZATION_WAREHOUSE)
                                .name()));
    }

    /** Refuses a lag below the account's minimum. */
    static TargetLag checkedLag(TargetLag lag, Position position, StatementContext context) {
        lag.seconds().ifPresent(seconds -> {
            long least = Long.parseLong(
                    InheritedParameter.ofAccount(ObjectParameter.MIN_TARGET_LAG_SECONDS, context.objects())
                            .value());
            if (seconds < least) {
                throw ErrorCode.INVALID_OPTION
                        .error("Option " + TARGET_LAG + " must be at least " + least
                                + (least == 1 ? " second" : " seconds"))
                        .at(position)
                        .withRemedy(least > 1 ? "ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1 lowers that." : "");
            }
        });
        return lag;
    }

    private static Optional<String> fullReason(RefreshMode mode, Optional<FullRefreshReason> reason) {
        if ((mode == RefreshMode.INCREMENTAL || mode == RefreshMode.ADAPTIVE) && reason.isPresent()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(reason.get() + ", so it cannot refresh incrementally")
                    .withRemedy("Use REFRESH_MODE = AUTO or FULL.");
        }
        return mode == RefreshMode.FULL ? Optional.of("REFRESH_MODE is FULL") : reason.map(FullRefreshReason::toString);
    }

    /** Says how a table with this spec would refresh, and stages nothing. */
    Result explain(Declaration<DynamicTableDefinition, DynamicTableSpec> declaration) {
        TableStorage.layout(declaration.spec(), declaration.source(), declaration.context());
        Checked checked = check(declaration, true);
        return RefreshExplanation.explain(
                checked.definition(),
                checked.query().bound(),
                checked.query().columns(),
                Optional.empty(),
                declaration.context());
    }

    @Override
    public void create(Declaration<DynamicTableDefinition, DynamicTableSpec> declaration) {
        DynamicTableSpec spec = declaration.spec();
        SourceMap source = declaration.source();
        StatementContext context = declaration.context();
        TableLayout layout = TableStorage.layout(spec, source, context);
        Checked checked = check(declaration, spec.iceberg().orElse(true));
        List<TableColumn> columns = checked.query().columns();
        declaration.existing().ifPresent(replaced -> beforeDrop(replaced, context));
        Optional<Plan> backfill = spec.backfillFrom().map(from -> Backfill.rows(from, columns, source, context));
        CatalogObject<DynamicTableDefinition> table = declaration.create(checked.definition());
        FrozenRegion.of(table, columns, context, source.option(FrozenRegion.OPTION));
        context.transaction().tables().create(table, columns, layout);
        RefreshWarehouses.check(table, context, source.name());
        if (spec.initialize() == Initialize.ON_CREATE) {
            new RefreshRun(context, RefreshTrigger.CREATION, source.name()).initialize(table, backfill);
        }
        declaration.note(notes(checked));
    }

    /** Returns a sentence, with a space before it, for each thing about the table that may surprise. */
    private static String notes(Checked table) {
        DynamicTableDefinition definition = table.definition();
        return definition
                        .modeReason()
                        .map(reason -> " " + reason + ", so it refreshes in full.")
                        .orElse("")
                + (definition.lag().equals(TargetLag.DOWNSTREAM)
                        ? " Warning: it is scheduled only while a table with a time for its lag reads it."
                        : "")
                + TableStorage.warnings(table.query().columns());
    }

    /**
     * Keeps the object and its Iceberg table. If the columns change, the rows for them are computed in the same commit.
     * Otherwise the old rows stay until the next refresh sees that the query has changed.
     */
    @Override
    public void alter(
            CatalogObject<DynamicTableDefinition> old,
            Declaration<DynamicTableDefinition, DynamicTableSpec> declaration) {
        DynamicTableDefinition before = old.definition();
        SourceMap source = declaration.source();
        StatementContext context = declaration.context();
        Checked checked = check(declaration, before.iceberg());
        if (declaration.spec().iceberg().orElse(before.iceberg()) != before.iceberg()) {
            throw declaration.cannotAlter("the word ICEBERG of");
        }
        TableStorage storage = new TableStorage(old, context);
        List<TableColumn> columns = checked.query().columns();
        DynamicTableDefinition after = continued(before, checked.definition());
        // Column comments take a list to state, and stating them again must not stop the columns following the query.
        if (!before.query().listed()
                && declaration
                        .spec()
                        .columns()
                        .equals(DefiningQuery.declaredColumns(
                                before.query(), storage.table().columns()))) {
            after = after.withQuery(after.query().unlisted());
        }
        CatalogObject<DynamicTableDefinition> changed = declaration.altered(old, after);
        FrozenRegion.of(changed, columns, context, source.option(FrozenRegion.OPTION));
        List<Field> fields = TableSource.of(storage.table()).fields();
        boolean keepsRows = before.frozen().isPresent() && after.frozen().isPresent();
        boolean storageChanged = storage.conform(
                declaration.spec(),
                source,
                () -> ColumnEvolution.change(storage.table(), columns, keepsRows)
                        .ifPresent(draft -> context.transaction().tables().change(storage.table(), draft)));
        if (!storageChanged && before.isSameAs(after) && old.equals(changed.withDefinition(before))) {
            return;
        }
        GraphRevision.update(old, changed, context.transaction(), context.now());
        RefreshWarehouses.check(changed, context, source.option(FrozenRegion.OPTION));
        if (before.frontier().isPresent()
                && !fields.equals(TableSource.of(storage.table()).fields())) {
            fill(old.id(), before.frozen().isPresent(), source.name(), context);
        }
        declaration.markChanged();
        declaration.note(notes(checked));
    }

    /** Returns a new definition with the status of the table that it is to replace, but with its own inputs. */
    private static DynamicTableDefinition continued(DynamicTableDefinition before, DynamicTableDefinition wanted) {
        GraphRevision revision = before.status().revision();
        return wanted.withStatus(before.status())
                .withRevision(new GraphRevision(
                        revision.validFrom(),
                        revision.triggers(),
                        wanted.status().revision().inputs()));
    }

    /** Computes the rows for new columns. A frozen region that comes with those columns freezes the new rows, not the old. */
    private void fill(String id, boolean wasFrozen, Position position, StatementContext context) {
        CatalogObject<DynamicTableDefinition> table =
                context.objects().byId(kind(), id).orElseThrow();
        Optional<String> frozen = table.definition().frozen();
        new RefreshRun(context, RefreshTrigger.MANUAL, position)
                .initialize(
                        table.withDefinition(table.definition().withFrozen(frozen.filter(unused -> wasFrozen))),
                        Optional.empty());
        CatalogObject<DynamicTableDefinition> filled =
                context.objects().byId(kind(), id).orElseThrow();
        context.objects().update(filled.withDefinition(filled.definition().withFrozen(frozen)));
    }

    @Override
    public DynamicTableSpec describe(CatalogObject<DynamicTableDefinition> table, StatementContext context) {
        context.rights().require(table, Privilege.MONITOR);
        DynamicTableDefinition definition = table.definition();
        DynamicTableSpec spec = DefiningQuery.describe(table, context)
                .iceberg(definition.iceberg())
                .targetLag(definition.lag())
                .refreshMode(definition.mode());
        spec = definition
                .schedule()
                .initializationWarehouse()
                .map(Name::toString)
                .map(spec::initializationWarehouse)
                .orElse(spec);
        spec = definition
                .schedule()
                .warehouse()
                .map(Name::toString)
                .map(spec::warehouse)
                .orElse(spec);
        spec = definition.frozen().map(spec::immutableWhere).orElse(spec);
        return definition.frontier().isEmpty() ? spec.initialize(Initialize.ON_SCHEDULE) : spec;
    }

    @Override
    public void beforeDrop(CatalogObject<DynamicTableDefinition> table, StatementContext context) {
        GraphRevision.end(table, context.transaction(), context.now());
    }
}
