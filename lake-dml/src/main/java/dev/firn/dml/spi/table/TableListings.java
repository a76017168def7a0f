package dev.firn.dml.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.SnapshotSummary;

/** What SHOW and DESCRIBE say of a table with stored rows. */
public final class TableListings {
    private record Described(TableColumn column, boolean inKey) {}

    private static final Listing<Described> COLUMNS = new Listing<Described>()
            .text("name", each -> each.column().name())
            .text("type", each -> each.column().type())
            .text("kind", each -> "COLUMN")
            .text("null?", each -> each.column().nullable() ? "Y" : "N")
            .text("default", each -> each.column().defaultSql())
            .text("primary key", each -> each.inKey() ? "Y" : "N")
            .text("unique key", each -> "N")
            .text("check", each -> null)
            .text("expression", each -> null)
            .text("comment", each -> Optional.of(each.column().comment()).filter(text -> !text.isEmpty()));

    private TableListings() {}

    /** Returns the answer of DESCRIBE: a row for each column of a table. */
    public static Result describe(IcebergTable table) {
        return describe(table.columns(), table.primaryKey());
    }

    /** As the other, given the columns and the ordinals of the primary key. */
    public static Result describe(List<TableColumn> columns, List<Integer> key) {
        return COLUMNS.result(IntStream.range(0, columns.size())
                .mapToObj(i -> new Described(columns.get(i), key.contains(i)))
                .toList());
    }

    /** Returns a function that loads each table of one listing once, and gives nothing for one that cannot be reached. */
    public static Function<CatalogObject<?>, Optional<IcebergTable>> loader(StatementContext context) {
        Map<String, Optional<IcebergTable>> loaded = new HashMap<>();
        return table -> loaded.computeIfAbsent(
                table.id(),
                id -> ifReachable(
                        table,
                        context,
                        () -> context.transaction().tables().dropped().tableOf(table)));
    }

    /** Loads a table for a listing, in which one that cannot be reached still appears, without what its metadata says. */
    public static Optional<IcebergTable> ifReachable(
            CatalogObject<?> table, StatementContext context, Supplier<Optional<IcebergTable>> load) {
        try {
            return load.get();
        } catch (FirnException e) {
            boolean unreachable = e.code() == ErrorCode.STORAGE_FAILURE
                    || ExternallyManagedTables.of(context.transaction())
                            .origin(table)
                            .isPresent();
            if (e.code() == ErrorCode.CONFLICT || !unreachable) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Returns the number of rows. It is exact for a table that Firn writes, which has one set of deletes for each file. */
    public static long rows(IcebergTable table) {
        return total(table, SnapshotSummary.TOTAL_RECORDS_PROP) - total(table, SnapshotSummary.TOTAL_POS_DELETES_PROP);
    }

    /** As {@link #rows}, but nothing if another engine has left deletes, which may overlap or name files that are gone. */
    public static Optional<Long> knownRows(IcebergTable table) {
        return table.origin().isPresent() && total(table, SnapshotSummary.TOTAL_DELETE_FILES_PROP) > 0
                ? Optional.empty()
                : Optional.of(rows(table));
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

    /** Returns the clustering key as {@code LINEAR(a, b)}, or the empty string. */
    public static String clusterBy(IcebergTable table) {
        String keys = TransformSql.clusteringText(TableStorage.clustering(table.metadata()));
        return keys.isEmpty() ? "" : "LINEAR(" + keys + ")";
    }
}
