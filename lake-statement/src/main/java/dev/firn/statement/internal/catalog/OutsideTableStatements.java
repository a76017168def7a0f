package dev.firn.statement.internal.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.external.ConvertedSourceTable;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.external.TableRegistrations;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;

/** The forms of CREATE and ALTER ICEBERG TABLE that are about externally managed tables. */
public final class OutsideTableStatements {
    private static final String CATALOG = "CATALOG";
    private static final String TABLE_NAME = "CATALOG_TABLE_NAME";
    private static final String NAMESPACE = "CATALOG_NAMESPACE";
    private static final String PATH = "METADATA_FILE_PATH";
    private static final String AUTO_REFRESH = "AUTO_REFRESH";

    private OutsideTableStatements() {}

    /** Tells whether a CREATE is for a table that exists elsewhere. */
    public static boolean applies(Statement.Create create, StatementContext context) {
        Options options = new Options(create.options(), create.position());
        Name name = context.qualify(Kinds.TABLE, create.name());
        return options.remaining().contains(TABLE_NAME)
                || options.remaining().contains(PATH)
                || (create.kind().equals("ICEBERG TABLE")
                        && LinkedDatabases.of(context.transaction()).find(name).isEmpty()
                        && !catalog(name, options, context).equals(CatalogIntegration.OWN));
    }

    private static Name catalog(Name table, Options options, StatementContext context) {
        CatalogObjects objects = context.objects();
        return options.name(CATALOG)
                .map(name -> ParameterValues.catalog(name.name(), context))
                .orElseGet(() -> objects.containerOf(table)
                        .map(schema -> Name.parse(InheritedParameter.of(ObjectParameter.CATALOG, schema, objects)
                                .value()))
                        .orElse(CatalogIntegration.OWN));
    }

    public static Result create(Statement.Create create, StatementContext context) {
        Name name = context.qualify(Kinds.TABLE, create.name());
        Options options = new Options(create.options(), create.position());
        Name catalog = catalog(name, options, context);
        if (catalog.equals(CatalogIntegration.OWN)) {
            throw options.invalid(CATALOG, "must name the catalog integration of a table that exists elsewhere");
        }
        check(create, catalog);
        LinkedDatabases.of(context.transaction()).refuse(name, TABLE_NAME + " or " + PATH);
        CatalogIntegration integration =
                CatalogIntegration.enabled(catalog, context.objects()).definition();
        Optional<Name> volume = options.name("EXTERNAL_VOLUME")
                .map(given -> context.require(Kinds.EXTERNAL_VOLUME, given).name());
        TableRegistrations registrations = TableRegistrations.of(context.transaction());
        Consumer<CatalogObject<?>> register;
        if (integration.hasOnlyFiles()
                || (integration.volumeId().isPresent() && options.remaining().contains(PATH))) {
            String path = options.text(PATH).orElseThrow(() -> options.missing(PATH));
            register = table -> registrations.registerFile(table, volume, catalog, path, context.rights());
        } else {
            TableOrigin origin = origin(catalog, integration, options);
            register = table -> registrations.register(table, volume, origin);
        }
        boolean autoRefresh = options.flag(AUTO_REFRESH).orElse(false);
        Traits traits =
                TraitOptions.read(create, options, List.of(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS), context);
        options.unsupported("REPLACE_INVALID_CHARACTERS");
        return Definitions.create(Kinds.TABLE, create, options, new Kinds.Table(true), traits, context, table -> {
            register.accept(table);
            registrations.setAutoRefresh(table, autoRefresh);
            context.transaction().tables().load(table);
        });
    }

    private static void check(Statement.Create create, Name catalog) {
        Definitions.requirePermanent(create);
        if (!create.kind().equals("ICEBERG TABLE")
                || !create.columns().isEmpty()
                || create.query().isPresent()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A table of " + catalog
                            + " is declared by CREATE ICEBERG TABLE, with neither columns nor a query")
                    .withRemedy("To make a new table, use a catalog-linked database, or CATALOG = 'SNOWFLAKE'.");
        }
    }

    private static TableOrigin origin(Name catalog, CatalogIntegration integration, Options options) {
        String table =
                options.text(TABLE_NAME).filter(text -> !text.isEmpty()).orElseThrow(() -> options.missing(TABLE_NAME));
        List<String> namespace =
                options.text(NAMESPACE).map(CatalogProperties::namespace).orElse(integration.namespace());
        if (namespace.isEmpty()) {
            throw options.invalid(NAMESPACE, "is required, here or on the integration");
        }
        return TableOrigin.inCatalog(catalog, namespace, table, false);
    }

    /** A table of a catalog is current at each statement, so there this only checks that it can be reached. */
    public static void refresh(CatalogObject<?> table, Optional<String> path, StatementContext context) {
        if (origin(table, context).isFile()) {
            TableRegistrations registrations = TableRegistrations.of(context.transaction());
            if (path.isPresent()) {
                registrations.authorizePath(table, context.rights());
            }
            registrations.refreshFile(table, path);
        } else if (path.isPresent()) {
            throw ErrorCode.INVALID_STATEMENT.error(table.title() + " is in a catalog, so REFRESH takes no path");
        } else {
            context.transaction().tables().load(table);
        }
    }

    /** Reads AUTO_REFRESH, and refuses CATALOG_SYNC on a table that is not managed. */
    public static void set(CatalogObject<?> table, Options options, StatementContext context) {
        options.flag(AUTO_REFRESH).ifPresent(on -> {
            origin(table, context);
            TableRegistrations.of(context.transaction()).setAutoRefresh(table, on);
        });
        if (table.traits().parameter(ObjectParameter.CATALOG_SYNC).isPresent()
                && ExternallyManagedTables.of(context.transaction())
                        .origin(table)
                        .isPresent()) {
            throw options.invalid("CATALOG_SYNC", "is for managed tables");
        }
    }

    public static void convert(CatalogObject<?> table, Options options, StatementContext context) {
        TableOrigin origin = origin(table, context);
        String folder = options.text("BASE_LOCATION").orElseThrow(() -> options.missing("BASE_LOCATION"));
        boolean drop = options.flag("DROP_FROM_SOURCE_CATALOG").orElse(false);
        options.finish();
        if (origin.isFile()) {
            if (drop) {
                throw options.invalid("DROP_FROM_SOURCE_CATALOG", "is for a table that is in a catalog");
            }
            TableRegistrations.of(context.transaction()).convert(table, folder);
            return;
        }
        ConvertedSourceTable source = new ConvertedSourceTable(context.transaction(), table);
        // The conversion commits first, so that no failure leaves the table in neither catalog.
        TableMetadata converted = context.engine()
                .catalog()
                .autocommit(context.session().role(), transaction -> {
                    transaction.objects().requireUnchanged(table);
                    origin(table, context.with(transaction));
                    IcebergTable taken = transaction.tables().load(table);
                    transaction.tables().requireUnmoved(taken);
                    TableRegistrations.of(transaction).convert(table, folder);
                    return taken.metadata();
                });
        if (drop) {
            source.drop(converted);
        } else {
            source.keepFiles();
        }
    }

    private static TableOrigin origin(CatalogObject<?> table, StatementContext context) {
        return ExternallyManagedTables.of(context.transaction()).origin(table).orElseThrow(() -> managed(table));
    }

    private static FirnException managed(CatalogObject<?> table) {
        return ErrorCode.WRONG_OBJECT_KIND
                .error(table.title() + " is not externally managed")
                .on(table.name());
    }
}
