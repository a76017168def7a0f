package dev.firn.dml.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.external.ConvertedSourceTable;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.TableRegistrations;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** The actions of ALTER ICEBERG TABLE that only an externally managed table has. */
final class ExternalManagement {
    private ExternalManagement() {}

    /** REFRESH. A table of a catalog is current at each statement, so for it this only checks that it can be reached. */
    static void refresh(CatalogObject<?> table, Optional<String> path, StatementContext context) {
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

    static void setAutoRefresh(CatalogObject<?> table, boolean on, StatementContext context) {
        origin(table, context);
        TableRegistrations.of(context.transaction()).setAutoRefresh(table, on);
    }

    /** CONVERT TO MANAGED. */
    static void convert(CatalogObject<?> table, Options options, StatementContext context) {
        TableOrigin origin = origin(table, context);
        String folder = options.text("BASE_LOCATION").orElseThrow(() -> options.missing("BASE_LOCATION"));
        boolean drop = options.flag("DROP_FROM_SOURCE_CATALOG").orElse(false);
        options.finish();
        if (origin.isFile() && drop) {
            throw options.invalid("DROP_FROM_SOURCE_CATALOG", "is for a table that is in a catalog");
        } else if (origin.isFile() || context.isDryRun()) {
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
        return table.error(ErrorCode.WRONG_OBJECT_KIND, "is not externally managed");
    }
}
