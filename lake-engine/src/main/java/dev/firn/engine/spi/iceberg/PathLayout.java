package dev.firn.engine.spi.iceberg;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;

/** Where in a table's data folder a file goes. */
public enum PathLayout {
    FLAT,
    /** In a folder for each partition field, named {@code field=value}. */
    HIERARCHICAL;

    public static final String PROPERTY = "firn.path-layout";

    private static final int MAX_FOLDER_NAME = 128;

    public static PathLayout of(TableMetadata metadata) {
        return valueOf(metadata.property(PROPERTY, FLAT.name()));
    }

    /**
     * Returns the folders for a partition, each ending in a slash, or the empty string. They are only for people:
     * readers take partitions from manifests.
     */
    public String folders(PartitionSpec spec, Optional<StructLike> partition) {
        if (this == FLAT || partition.isEmpty()) {
            return "";
        }
        return Stream.of(spec.partitionToPath(partition.get()).split("/"))
                .map(folder -> folder.replaceAll("%\\p{XDigit}{2}|[^A-Za-z0-9_=.-]|^\\.", "_"))
                .map(folder -> folder.substring(0, Math.min(folder.length(), MAX_FOLDER_NAME)) + "/")
                .collect(Collectors.joining());
    }
}
