package dev.firn.catalog.spi.schema;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.volume.spi.location.Urls;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Works out the folder and the first metadata of a table. */
public final class NewTable {
    /** The properties that a table has unless it is given others. */
    public static final Map<String, String> DEFAULTS = Map.of(
            TableProperties.PARQUET_COMPRESSION, "snappy",
            TableProperties.DELETE_MODE, "merge-on-read",
            TableProperties.UPDATE_MODE, "merge-on-read",
            TableProperties.MERGE_MODE, "merge-on-read",
            TableProperties.GC_ENABLED, "false");

    private static final int MAX_FOLDER_NAME = 64;
    private static final int RANDOM_LENGTH = 8;

    private final TableLayout layout;
    private final SchemaMapping.Mapped mapped;

    public NewTable(List<TableColumn> columns, TableLayout layout) {
        if (layout.formatVersion() != 2 && layout.formatVersion() != 3) {
            throw ErrorCode.INVALID_OPTION.error("ICEBERG_VERSION must be 2 or 3");
        }
        if (columns.isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("A table needs at least one column");
        }
        this.layout = layout;
        this.mapped = SchemaMapping.toIceberg(columns, layout.formatVersion());
    }

    /** Returns a folder, relative to the volume, that no other table has. */
    public static String folder(Name name, Optional<String> baseLocation, String prefix) {
        String base = baseLocation
                .map(NewTable::checked)
                .filter(path -> !path.isEmpty())
                .orElseGet(() -> !prefix.isEmpty()
                        ? prefix + "/" + safe(name.last())
                        : name.parts().stream().map(NewTable::safe).collect(Collectors.joining("/")));
        return base + "." + UUID.randomUUID().toString().substring(0, RANDOM_LENGTH);
    }

    /** Tells whether a path differs from one of {@link #folder} in no more than its random part. */
    public static boolean isLike(String folder, String path) {
        String base = folder.substring(0, folder.length() - RANDOM_LENGTH);
        return path.matches(Pattern.quote(base) + "[0-9a-f]{" + RANDOM_LENGTH + "}");
    }

    /** Returns a folder as it is stored. Engines disagree on whether a location is a URI, so its syntax is refused. */
    public static String checked(String baseLocation) {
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

    public TableMetadata metadata(String location) {
        Map<String, String> properties = new HashMap<>(DEFAULTS);
        properties.putAll(layout.properties());
        properties.putAll(mapped.properties());
        properties.put(TableProperties.GC_ENABLED, "false");
        properties.put(TableProperties.FORMAT_VERSION, String.valueOf(layout.formatVersion()));
        PartitionTerms terms = new PartitionTerms(mapped.schema(), mapped.properties());
        PartitionSpec spec = terms.spec(layout.partitionedBy());
        UuidPartitions.refuseNew(spec, List.of());
        return TableMetadata.newTableMetadata(
                mapped.schema(), spec, terms.order(layout.sortedBy()), location, properties);
    }
}
