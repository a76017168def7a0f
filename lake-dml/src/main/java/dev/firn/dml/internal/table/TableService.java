package dev.firn.dml.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.dml.TableSpec;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Creates tables from their specs, makes existing ones match a spec, and reads them back as specs. */
final class TableService implements ObjectService<Kinds.Table, TableSpec> {
    static final String ICEBERG_TABLE = "ICEBERG TABLE";

    @Override
    public ObjectKind<Kinds.Table> kind() {
        return Kinds.TABLE;
    }

    @Override
    public String spelling(TableSpec spec) {
        return isIceberg(spec) ? ICEBERG_TABLE : "TABLE";
    }

    static boolean isIceberg(TableSpec spec) {
        return spec.iceberg().orElse(true);
    }

    @Override
    public Set<Lifetime> lifetimes() {
        return EnumSet.allOf(Lifetime.class);
    }

    @Override
    public List<ObjectParameter> parameters() {
        return ParameterValues.OF_TABLE;
    }

    @Override
    public void create(Declaration<Kinds.Table, TableSpec> declaration) {
        requireRepeatable(declaration);
        TableRegistration.of(declaration).ifPresentOrElse(TableRegistration::create, () -> createWritten(declaration));
    }

    private static void requireRepeatable(Declaration<Kinds.Table, TableSpec> declaration) {
        if (declaration.mode() == CreateMode.ALTER && NewColumns.areDerived(declaration.spec())) {
            throw ErrorCode.UNSUPPORTED
                    .error("CREATE OR ALTER TABLE with a query, LIKE or USING TEMPLATE is not supported")
                    .withRemedy("List the columns, or use CREATE OR REPLACE or CREATE ... IF NOT EXISTS.");
        }
    }

    /** Creates a table that Firn writes: in its own catalog, or in that of a linked database. */
    private static void createWritten(Declaration<Kinds.Table, TableSpec> declaration) {
        StatementContext context = declaration.context();
        SourceMap source = declaration.source();
        // The query is bound first, as it may read the table that this one replaces.
        NewColumns columns = new NewColumns(declaration);
        TableLayout layout = TableStorage.layout(columns.spec(), source, context);
        if (context.isDryRun()
                && declaration.spec().template().isPresent()
                && columns.all().isEmpty()) {
            // The files that would give the columns may be ones that the script has yet to stage.
            return;
        }

        IcebergTables tables = context.transaction().tables();
        CatalogObject<Kinds.Table> object = declaration.create(new Kinds.Table(isIceberg(declaration.spec())));
        IcebergTable empty = tables.create(object, columns.all(), layout);
        tables.checkWritable(empty);
        ColumnDefaults.publish(columns.withPrimaryKey(empty), context);
        new TableStorage(object, context).publishRetention(declaration.traits());
        columns.query().ifPresent(rows -> fill(new TargetTable(tables.load(object), context), rows, source, context));
        declaration.note(TableStorage.warnings(columns.all()));
    }

    private static void fill(TargetTable target, Plan query, SourceMap source, StatementContext context) {
        TableWriter writer = target.writerOnWarehouse();
        Plan rows = target.complete(query, target.ordinals(List.of()), source.start());
        if (!context.isDryRun()) {
            writer.insert(rows);
            writer.stage();
            StreamConsumption.of(context.transaction()).accept();
        }
    }

    @Override
    public void alter(CatalogObject<Kinds.Table> existing, Declaration<Kinds.Table, TableSpec> declaration) {
        requireRepeatable(declaration);
        if (existing.definition().iceberg() != isIceberg(declaration.spec())) {
            throw cannotChange(declaration, "whether the word ICEBERG is in the declaration of")
                    .withRemedy(
                            "Write CREATE OR ALTER " + (existing.definition().iceberg() ? ICEBERG_TABLE : "TABLE")
                                    + ", or use CREATE OR REPLACE.");
        }
        Optional<TableRegistration> registration = TableRegistration.of(declaration);
        if (registration.isPresent()) {
            registration.get().alter(existing);
        } else if (TableRegistration.origin(existing, declaration.context()).isPresent()) {
            throw declaration.cannotAlter("the catalog of");
        } else {
            alterWritten(existing, declaration);
        }
        declaration.update(existing, existing.definition());
    }

    /** As {@link Declaration#cannotAlter}, for a mistake with a better remedy than replacing the table and losing its rows. */
    static FirnException cannotChange(Declaration<?, ?> declaration, String what) {
        return ErrorCode.INVALID_STATEMENT
                .error("CREATE OR ALTER cannot change " + what + " " + declaration.name())
                .on(declaration.name());
    }

    private static void alterWritten(
            CatalogObject<Kinds.Table> existing, Declaration<Kinds.Table, TableSpec> declaration) {
        StatementContext context = declaration.context();
        TableStorage storage = new TableStorage(existing, context);
        IcebergTable before = storage.table();
        Traits traits = declaration.altered(existing, existing.definition()).traits();
        if (!traits.equals(existing.traits())) {
            TableRegistration.requireSyncable(existing.withTraits(traits), declaration.source()::invalid, context);
            storage.publishRetention(traits);
        }
        int version =
                declaration.spec().icebergVersion().orElse(before.metadata().formatVersion());
        if (version != before.metadata().formatVersion()) {
            AlterTable.upgrade(storage.table(), version, context);
        }
        ColumnConformance columns = new ColumnConformance(declaration, storage);
        storage.conform(declaration.spec().icebergVersion(version), declaration.source(), columns::apply);
        if (storage.table().changes().size() > before.changes().size()) {
            declaration.markChanged();
        }
    }

    @Override
    public TableSpec describe(CatalogObject<Kinds.Table> object, StatementContext context) {
        TableSpec named = TableSpec.named(object.name().toString())
                .iceberg(object.definition().iceberg());
        return TableRegistration.origin(object, context)
                .map(origin -> TableRegistration.describe(named, object, origin, context))
                .orElseGet(() -> describeWritten(named, object, context));
    }

    private static TableSpec describeWritten(
            TableSpec named, CatalogObject<Kinds.Table> object, StatementContext context) {
        TableStorage storage = new TableStorage(object, context);
        IcebergTable table = storage.table();
        List<TableColumn> columns = table.columns();
        TableSpec spec = storage.describe(named)
                .columns(columns.stream().map(TableService::column).toList())
                .primaryKey(table.primaryKey().stream()
                        .map(ordinal -> Name.quote(columns.get(ordinal).name()))
                        .toList());
        boolean inheritsAnother = object.definition().iceberg()
                && table.origin().isEmpty()
                && !TableRegistration.inheritedCatalog(object.name(), context).equals(CatalogIntegration.OWN);
        return inheritsAnother ? spec.catalog(CatalogIntegration.OWN.toString()) : spec;
    }

    private static ColumnSpec column(TableColumn stored) {
        ColumnSpec column =
                ColumnSpec.exactly(stored.name()).type(stored.type()).comment(stored.comment());
        column = stored.nullable() ? column : column.notNull();
        return stored.defaultSql().map(column::defaultValue).orElse(column);
    }
}
