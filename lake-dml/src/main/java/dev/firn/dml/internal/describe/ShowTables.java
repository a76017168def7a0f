package dev.firn.dml.internal.describe;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.object.Lifetime;
import dev.firn.catalog.internal.object.Retention;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.dml.internal.define.Clustering;
import dev.firn.dml.internal.define.TableOptions;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.sql.internal.syntax.Statement;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** SHOW TABLES and SHOW ICEBERG TABLES. */
public final class ShowTables {
    private static final Listing<CatalogObject<Kinds.Table>> NAMES = Shown.<Kinds.Table>listing()
            .text("database_name", table -> table.name().parts().get(0))
            .text("schema_name", table -> table.name().parts().get(1));
    private static final Listing<CatalogObject<Kinds.Table>> TERSE = NAMES.text("kind", ShowTables::kind);

    private ShowTables() {}

    public static Result all(Statement.Show show, StatementContext context) {
        Function<CatalogObject<?>, IcebergTable> load = context.transaction().dropped()::load;
        Listing<CatalogObject<Kinds.Table>> listing = TERSE.text("comment", CatalogObject::comment)
                .text("cluster_by", table -> clusterBy(load.apply(table)))
                .number("rows", table -> rows(load.apply(table)))
                .number("bytes", table -> bytes(load.apply(table)))
                .text("owner", CatalogObject::owner)
                .text(
                        "retention_time",
                        table -> Retention.of(table, context.objects()).timeTravelDays())
                .text("automatic_clustering", table -> "OFF")
                .text("change_tracking", table -> "ON")
                .text("is_external", table -> "N")
                .text(
                        "enable_schema_evolution",
                        table -> TableOptions.evolvesSchema(load.apply(table).metadata()) ? "Y" : "N")
                .text("owner_role_type", table -> "ROLE")
                .text("is_iceberg", table -> table.definition().iceberg() ? "Y" : "N");
        return Shown.withHistory(show.terse() ? TERSE : listing, Kinds.TABLE, show, context, table -> true);
    }

    public static Result iceberg(Statement.Show show, StatementContext context) {
        Function<CatalogObject<?>, IcebergTable> load = context.transaction().dropped()::load;
        Listing<CatalogObject<Kinds.Table>> listing = NAMES.text("owner", CatalogObject::owner)
                .text(
                        "external_volume_name",
                        table -> load.apply(table).volumeName().last())
                .text("catalog_name", table -> "SNOWFLAKE")
                .text("iceberg_table_type", table -> "MANAGED")
                .text("catalog_table_name", table -> null)
                .text("catalog_namespace", table -> null)
                .text("base_location", table -> load.apply(table).baseLocation() + "/")
                .text("can_write_metadata", table -> "Y")
                .text("comment", CatalogObject::comment)
                .text("name_mapping", table -> null)
                .text("owner_role_type", table -> "ROLE")
                .text("catalog_sync_name", table -> null)
                .text("auto_refresh_status", table -> null)
                .text("partition_specs", table -> specs(load.apply(table).metadata()))
                .number(
                        "current_partition_spec_id",
                        table -> load.apply(table).metadata().defaultSpecId());
        return Shown.withHistory(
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

    /** Exact, as Firn keeps one set of deletes for each live data file and no others. */
    public static long rows(IcebergTable table) {
        return total(table, SnapshotSummary.TOTAL_RECORDS_PROP) - total(table, SnapshotSummary.TOTAL_POS_DELETES_PROP);
    }

    public static long bytes(IcebergTable table) {
        return total(table, SnapshotSummary.TOTAL_FILE_SIZE_PROP);
    }

    private static long total(IcebergTable table, String property) {
        return table.snapshot()
                .map(snapshot -> snapshot.summary().get(property))
                .map(Long::parseLong)
                .orElse(0L);
    }

    public static String clusterBy(IcebergTable table) {

        String keys = Clustering.text(table.metadata());
        return keys.isEmpty() ? "" : "LINEAR(" + keys + ")";
    }

    private static String specs(TableMetadata metadata) {
        return metadata.specs().stream().map(PartitionSpecParser::toJson).collect(Collectors.joining(",", "[", "]"));
    }
}
