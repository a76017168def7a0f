package dev.firn.engine.spi.parquet;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.iceberg.types.Types;

/**
 * How a plan's rows become Parquet files.
 *
 * @param schema the name, field id and physical type of each of the plan's leading columns, which are converted to it;
 *     the plan's further columns are not written
 * @param partitioned whether the plan's last column is an integer, never NULL, whose values each get their own files
 * @param order the order within each file
 * @param targetBytes the size at which a new file is started
 * @param compressed whether pages are compressed, with Snappy
 */
public record ParquetLayout(
        Types.StructType schema, boolean partitioned, List<Order> order, long targetBytes, boolean compressed) {
    /** The size of a page of flat columns, before compression. A lookup reads a page for each row that it wants. */
    public static final int PAGE_BYTES = 16 << 10;

    public ParquetLayout(Types.StructType schema, boolean partitioned, List<Order> order, long targetBytes) {
        this(schema, partitioned, order, targetBytes, true);
    }
    /** One sort key: the index of any column of the plan. */
    public record Order(int column, boolean descending, boolean nullsFirst) {}

    /**
     * A file that was written.
     *
     * @param nanCounts by the name of each top-level floating-point column, as footers lack them
     */
    public record Written(Path path, long rowCount, long bytes, OptionalLong partition, Map<String, Long> nanCounts) {}
}
