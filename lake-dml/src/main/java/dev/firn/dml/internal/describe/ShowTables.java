package dev.firn.dml.internal.describe;

import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.dml.spi.table.StorageProperties;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** SHOW TABLES and SHOW ICEBERG TABLES. */
public final class ShowTables {
    private static final Listing<CatalogObject<Kinds.Table>> NAMES = ShowFilter.inSchema();
    private static final Listing<CatalogObject<Kinds.Table>> TERSE = NAMES.text("kind", ShowTables::kind);

    private ShowTables() {}

    public static Result execute(Statement.Show show, StatementContext context) {
        return show.kind().equals("TABLE") ? all(show, context) : iceberg(show, context);
    }

    private static Result all(Statement.Show show, StatementContext context) {
        Function<CatalogObject<?>, Optional<IcebergTable>> load = TableListings.loader(context);
        Listing<CatalogObject<Kinds.Table>> listing = TERSE.text("comment", CatalogObject::comment)
                .text("cluster_by", table -> load.apply(table).map(TableListings::clusterBy))
                .number("rows", table -> load.apply(table).flatMap(TableListings::knownRows))
                .number("bytes", table -> load.apply(table).map(TableListings::bytes))
                .text("owner", CatalogObject::owner)
                .text(
                        "retention_time",
                        table -> Retention.of(table, context.objects()).timeTravelDays())
                .text("automatic_clustering", table -> "OFF")
                .text("change_tracking", table -> "ON")
                .text("is_external", table -> "N")
                .text(
                        "enable_schema_evolution",
                        table -> load.apply(table)
                                .map(found -> StorageProperties.evolvesSchema(found.metadata()) ? "Y" : "N"))
                .text("owner_role_type", table -> "ROLE")
                .text("is_iceberg", table -> table.definition().iceberg() ? "Y" : "N");
        return ShowFilter.withHistory(show.terse() ? TERSE : listing, Kinds.TABLE, show, context, table -> true);
    }

    private static Result iceberg(Statement.Show show, StatementContext context) {
        Transaction transaction = context.transaction();
        Function<CatalogObject<?>, Optional<TableMetadata>> metadata =
                TableListings.loader(context).andThen(table -> table.map(IcebergTable::metadata));
        Function<CatalogObject<?>, Optional<TableOrigin>> origin = ExternallyManagedTables.of(transaction)::origin;
        Function<CatalogObject<?>, Optional<TableOrigin>> inCatalog =
                origin.andThen(found -> found.filter(each -> !each.isFile()));
        Listing<CatalogObject<Kinds.Table>> listing = NAMES.text("owner", CatalogObject::owner)
                .text(
                        "external_volume_name",
                        table -> ExternallyManagedTables.of(transaction)
                                .volumeName(table)
                                .map(Name::last))
                .text(
                        "catalog_name",
                        table -> origin.apply(table)
                                .map(TableOrigin::integration)
                                .orElse(CatalogIntegration.OWN)
                                .last())
                .text("iceberg_table_type", table -> origin.apply(table).isPresent() ? "UNMANAGED" : "MANAGED")
                .text("catalog_table_name", table -> inCatalog.apply(table).map(TableOrigin::table))
                .text(
                        "catalog_namespace",
                        table -> inCatalog.apply(table).map(found -> String.join(".", found.namespace())))
                .text(
                        "base_location",
                        table -> origin.apply(table).isPresent()
                                ? null
                                : transaction.tables().dropped().load(table).baseLocation() + "/")
                .text(
                        "can_write_metadata",
                        table -> origin.apply(table).filter(TableOrigin::isFile).isPresent() ? "N" : "Y")
                .text("comment", CatalogObject::comment)
                .text(
                        "name_mapping",
                        table -> metadata.apply(table)
                                .map(found -> found.properties().get(TableProperties.DEFAULT_NAME_MAPPING)))
                .text("owner_role_type", table -> "ROLE")
                .text(
                        "catalog_sync_name",
                        table -> CatalogSync.integration(table, transaction).map(Name::last))
                .text(
                        "auto_refresh_status",
                        table -> origin.apply(table)
                                .filter(TableOrigin::autoRefresh)
                                .map(on -> "RUNNING"))
                .text("partition_specs", table -> metadata.apply(table).map(ShowTables::specs))
                .number(
                        "current_partition_spec_id",
                        table -> metadata.apply(table).map(TableMetadata::defaultSpecId));
        return ShowFilter.withHistory(
                show.terse() ? TERSE : listing,
                Kinds.TABLE,
                show,
                context,
                table -> table.definition().iceberg());
    }

    private static String kind(CatalogObject<?> table) {
        Lifetime lifetime = table.traits().lifetime();
        return lifetime == Lifetime.PERMANENT ? "TABLE" : lifetime.name();
    }

    private static String specs(TableMetadata metadata) {
        return metadata.specs().stream().map(PartitionSpecParser::toJson).collect(Collectors.joining(",", "[", "]"));
    }
}
