package dev.firn.dml.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.external.TableRegistrations;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.dml.TableSpec;
import dev.firn.dml.spi.table.StorageSql;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.volume.spi.location.Urls;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** The spec of an externally managed table that exists already: in a REST, Glue or folder catalog, or as a metadata file. */
final class TableRegistration {
    static final String TABLE_NAME = "CATALOG_TABLE_NAME";
    static final String NAMESPACE = "CATALOG_NAMESPACE";
    static final String PATH = "METADATA_FILE_PATH";
    static final String AUTO_REFRESH = "AUTO_REFRESH";

    private final Declaration<Kinds.Table, TableSpec> declaration;
    private final TableSpec spec;
    private final SourceMap source;
    private final StatementContext context;
    private final TableRegistrations registrations;
    private final Name catalog;
    private final Optional<Name> volume;

    /** Empty for a table that is given by a metadata file. */
    private final Optional<TableOrigin> inCatalog;

    private TableRegistration(Declaration<Kinds.Table, TableSpec> declaration, Name catalog) {
        this.declaration = declaration;
        this.spec = declaration.spec();
        this.source = declaration.source();
        this.context = declaration.context();
        this.registrations = TableRegistrations.of(context.transaction());
        this.catalog = catalog;
        checkShape();
        LinkedDatabases.of(context.transaction()).refuse(declaration.name(), TABLE_NAME + " or " + PATH);
        CatalogIntegration integration =
                CatalogIntegration.enabled(catalog, context.objects()).definition();
        this.volume = TableStorage.volume(spec, source, context);
        boolean isFile = integration.hasOnlyFiles()
                || (integration.volumeId().isPresent() && spec.metadataFile().isPresent());
        if (isFile && spec.metadataFile().isEmpty()) {
            throw source.invalid(PATH, "is required");
        }
        this.inCatalog = isFile ? Optional.empty() : Optional.of(inCatalog(integration));
        checkOptions();
    }

    /** Returns the checked registration that a spec asks for, or nothing if the spec is of a table that Firn creates. */
    static Optional<TableRegistration> of(Declaration<Kinds.Table, TableSpec> declaration) {
        TableSpec spec = declaration.spec();
        StatementContext context = declaration.context();
        SourceMap source = declaration.source();
        boolean named = spec.catalogTable().isPresent() || spec.metadataFile().isPresent();
        boolean mayBeExternal = named
                || (TableService.isIceberg(spec)
                        && LinkedDatabases.of(context.transaction())
                                .find(declaration.name())
                                .isEmpty());
        Name catalog = mayBeExternal
                ? TableStorage.catalog(spec, source, context)
                        .orElseGet(() -> inheritedCatalog(declaration.name(), context))
                : CatalogIntegration.OWN;
        if (!catalog.equals(CatalogIntegration.OWN)) {
            return Optional.of(new TableRegistration(declaration, catalog));
        } else if (named) {
            throw source.invalid("CATALOG", "must name the catalog integration of a table that exists elsewhere");
        }
        refuse(NAMESPACE, spec.catalogNamespace().isPresent(), source);
        refuse(AUTO_REFRESH, spec.autoRefresh(), source);
        return Optional.empty();
    }

    static Name inheritedCatalog(Name table, StatementContext context) {
        CatalogObjects objects = context.objects();
        return objects.containerOf(table)
                .map(schema -> Name.parse(InheritedParameter.of(ObjectParameter.CATALOG, schema, objects)
                        .value()))
                .orElse(CatalogIntegration.OWN);
    }

    private void checkShape() {
        if (spec.lifetime() != Lifetime.PERMANENT) {
            throw ErrorCode.UNSUPPORTED
                    .error("CREATE " + spec.lifetime() + " ICEBERG TABLE is not supported for a table of " + catalog)
                    .at(source.start());
        } else if (!TableService.isIceberg(spec) || !spec.columns().isEmpty() || NewColumns.areDerived(spec)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A table of " + catalog
                            + " is declared by CREATE ICEBERG TABLE, with neither columns nor a query")
                    .withRemedy("To make a new table, use a catalog-linked database, or CATALOG = 'SNOWFLAKE'.");
        }
    }

    /** The table's own catalog says how it is stored. */
    private void checkOptions() {
        StorageSql.given(spec)
                .forEach(option ->
                        refuse(option, !Set.of("EXTERNAL_VOLUME", "CATALOG").contains(option), source));
        spec.parameters()
                .keySet()
                .forEach(option -> refuse(option, !option.equals("DATA_RETENTION_TIME_IN_DAYS"), source));
        refuse("PRIMARY KEY", !spec.primaryKey().isEmpty(), source);
        refuse(PATH, inCatalog.isPresent() && spec.metadataFile().isPresent(), source);
        refuse(TABLE_NAME, inCatalog.isEmpty() && spec.catalogTable().isPresent(), source);
        refuse(NAMESPACE, inCatalog.isEmpty() && spec.catalogNamespace().isPresent(), source);
    }

    private static void refuse(String option, boolean given, SourceMap source) {
        if (given) {
            throw source.invalid(option, "is not known here");
        }
    }

    private TableOrigin inCatalog(CatalogIntegration integration) {
        String table = spec.catalogTable()
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> source.invalid(TABLE_NAME, "is required"));
        List<String> namespace =
                spec.catalogNamespace().map(CatalogIntegration::levels).orElse(integration.namespace());
        if (namespace.isEmpty()) {
            throw source.invalid(NAMESPACE, "is required, here or on the integration");
        }
        return TableOrigin.inCatalog(catalog, namespace, table, false);
    }

    /** Registers the table, and reads its metadata to find that it exists. A dry run reads it too, as it has the columns. */
    void create() {
        CatalogObject<Kinds.Table> table = declaration.create(new Kinds.Table(true));
        inCatalog.ifPresentOrElse(
                origin -> registrations.register(table, volume, origin),
                () -> registrations.registerFile(
                        table, volume, catalog, spec.metadataFile().orElseThrow(), context.rights()));
        registrations.setAutoRefresh(table, spec.autoRefresh());
        context.transaction().tables().load(table);
    }

    /** Changes what ALTER could: AUTO_REFRESH, and the metadata file. */
    void alter(CatalogObject<Kinds.Table> table) {
        TableOrigin origin = origin(table, context)
                .filter(found -> found.integration().equals(catalog))
                .orElseThrow(() -> declaration.cannotAlter("the catalog of"));
        if (!inCatalog
                .map(wanted -> wanted.equals(origin.withAutoRefresh(false)))
                .orElse(origin.isFile())) {
            throw declaration.cannotAlter("which table of its catalog is registered as");
        } else if (volume.isPresent()
                && !volume.equals(
                        ExternallyManagedTables.of(context.transaction()).volumeName(table))) {
            throw declaration.cannotAlter("the volume of");
        }
        if (origin.isFile() && !isAtFile(table, origin)) {
            ExternalManagement.refresh(table, spec.metadataFile(), context);
            declaration.markChanged();
        }
        if (origin.autoRefresh() != spec.autoRefresh()) {
            registrations.setAutoRefresh(table, spec.autoRefresh());
            declaration.markChanged();
        }
    }

    /** A table that refreshes itself has moved on from the file that its spec names, and must not be taken back there. */
    private boolean isAtFile(CatalogObject<?> object, TableOrigin origin) {
        IcebergTable table = context.transaction().tables().load(object);
        String wanted = table.volume().resolve(spec.metadataFile().orElseThrow());
        return (origin.autoRefresh() && spec.autoRefresh())
                ? Urls.parent(wanted).equals(Urls.parent(table.metadataLocation()))
                : wanted.equals(table.metadataLocation());
    }

    /** Returns where a table was registered from; nothing for a managed table, or one of a linked database. */
    static Optional<TableOrigin> origin(CatalogObject<?> table, StatementContext context) {
        return ExternallyManagedTables.of(context.transaction()).origin(table).filter(found -> !found.linked());
    }

    static TableSpec describe(TableSpec named, CatalogObject<?> object, TableOrigin origin, StatementContext context) {
        TableSpec spec = named.catalog(origin.integration().toString()).autoRefresh(origin.autoRefresh());
        spec = ExternallyManagedTables.of(context.transaction())
                .volumeName(object)
                .map(Name::toString)
                .map(spec::volume)
                .orElse(spec);
        if (!origin.isFile()) {
            return spec.catalogNamespace(String.join(".", origin.namespace())).catalogTable(origin.table());
        }
        IcebergTable table = context.transaction().tables().load(object);
        return spec.metadataFile(
                table.metadataLocation().substring(table.volume().root().length()));
    }

    /** Refuses CATALOG_SYNC on a table that is not managed. */
    static void requireSyncable(
            CatalogObject<?> table, BiFunction<String, String, FirnException> invalid, StatementContext context) {
        if (table.traits().parameter(ObjectParameter.CATALOG_SYNC).isPresent()
                && ExternallyManagedTables.of(context.transaction())
                        .origin(table)
                        .isPresent()) {
            throw invalid.apply("CATALOG_SYNC", "is for managed tables");
        }
    }
}
