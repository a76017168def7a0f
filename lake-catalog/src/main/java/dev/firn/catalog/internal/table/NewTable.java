package dev.firn.catalog.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.internal.Suggestions;
import dev.firn.volume.internal.Urls;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types.NestedField;

/** Works out the folder and the first metadata of a table. */
final class NewTable {
    private static final int MAX_FOLDER_NAME = 64;

    private final List<TableColumn> columns;
    private final TableLayout layout;
    private final SchemaMapping.Mapped mapped;

    NewTable(List<TableColumn> columns, TableLayout layout) {
        if (layout.formatVersion() != 2 && layout.formatVersion() != 3) {
            throw ErrorCode.INVALID_OPTION.error("ICEBERG_VERSION must be 2 or 3");
        }
        if (columns.isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table needs at least one column");
        }
        this.columns = columns;
        this.layout = layout;
        this.mapped = SchemaMapping.toIceberg(columns, layout.formatVersion());
    }

    /** Returns a folder, relative to the volume, that no other table has. */
    static String folder(Name name, Optional<String> baseLocation) {
        String base = baseLocation
                .map(NewTable::checked)
                .filter(path -> !path.isEmpty())
                .orElseGet(() -> name.parts().stream().map(NewTable::safe).collect(Collectors.joining("/")));
        return base + "." + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Engines disagree on whether a location is a URI, so the characters that mean something in one are refused. */
    private static String checked(String baseLocation) {
        if (baseLocation.contains("//") || baseLocation.chars().anyMatch(c -> c < ' ' || "\\?#%:*".indexOf(c) >= 0)) {
            throw ErrorCode.INVALID_OPTION
                    .error("BASE_LOCATION '" + baseLocation + "' is not a plain relative path")
                    .withRemedy("Name a folder inside the volume, without // or any of \\ ? # % : *.");
        }
        String folder =
                baseLocation.endsWith("/") ? baseLocation.substring(0, baseLocation.length() - 1) : baseLocation;
        return Urls.relative(folder);
    }

    private static String safe(String part) {
        String safe = part.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "_");
        return safe.substring(0, Math.min(safe.length(), MAX_FOLDER_NAME));
    }

    TableMetadata metadata(String location) {
        Map<String, String> properties = new HashMap<>();
        properties.put(TableProperties.PARQUET_COMPRESSION, "snappy");
        properties.put(TableProperties.DELETE_MODE, "merge-on-read");
        properties.put(TableProperties.UPDATE_MODE, "merge-on-read");
        properties.put(TableProperties.MERGE_MODE, "merge-on-read");
        properties.putAll(layout.properties());
        properties.putAll(mapped.properties());
        properties.put(TableProperties.GC_ENABLED, "false");
        properties.put(TableProperties.FORMAT_VERSION, String.valueOf(layout.formatVersion()));
        return TableMetadata.newTableMetadata(mapped.schema(), spec(), order(), location, properties);
    }

    private PartitionSpec spec() {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(mapped.schema());
        for (PartitionTerm term : layout.partitionedBy()) {
            String column = scalarField(term.column(), "partitioned").name();
            try {
                // Building checks the terms so far, which tells the one at fault.
                add(spec, term, column).build();
            } catch (IllegalArgumentException | ValidationException e) {
                throw badTerm(term).causedBy(e);
            }
        }
        return spec.build();
    }

    private PartitionSpec.Builder add(PartitionSpec.Builder spec, PartitionTerm term, String column) {
        String name = column + "_" + term.transform().name().toLowerCase(Locale.ROOT);
        while (mapped.schema().findField(name) != null) {
            name += "_";
        }
        return switch (term.transform()) {
            case IDENTITY -> spec.identity(column);
            case BUCKET -> spec.bucket(column, term.argument(), name);
            case TRUNCATE -> spec.truncate(column, term.argument(), name);
            case YEAR -> spec.year(column, name);
            case MONTH -> spec.month(column, name);
            case DAY -> spec.day(column, name);
            case HOUR -> spec.hour(column, name);
        };
    }

    private static FirnException badTerm(PartitionTerm term) {
        return ErrorCode.INVALID_STATEMENT
                .error("A table cannot be partitioned by " + term.transform() + " of " + Name.quote(term.column()))
                .withRemedy("Check that the transform suits the column's type, that its number is positive,"
                        + " and that no other term repeats it.");
    }

    private SortOrder order() {
        Schema schema = mapped.schema();
        SortOrder.Builder order = SortOrder.builderFor(schema);
        layout.sortedBy()
                .forEach(column -> order.asc(scalarField(column, "sorted").name()));
        return order.build();
    }

    private NestedField scalarField(String column, String use) {
        List<String> names = columns.stream().map(TableColumn::name).toList();
        int index = names.indexOf(column);
        if (index < 0) {
            throw ErrorCode.COLUMN_NOT_FOUND
                    .error("Column " + Name.quote(column) + " not found")
                    .withRemedy(Suggestions.didYouMean(column, names));
        }
        if (columns.get(index).type().isJson()) {
            throw ErrorCode.TYPE_MISMATCH.error("A table cannot be " + use + " by " + Name.quote(column) + ", which is "
                    + columns.get(index).type());
        }
        return mapped.schema().columns().get(index);
    }
}
