package dev.firn.catalog.spi.schema;

/**
 * One term of PARTITION BY or CLUSTER BY.
 *
 * @param column its SQL name
 * @param argument the number of buckets, or the width to truncate to; otherwise 0
 */
public record PartitionTerm(Transform transform, String column, int argument) {
    /** Iceberg's partition transforms. */
    public enum Transform {
        IDENTITY,
        BUCKET,
        TRUNCATE,
        YEAR,
        MONTH,
        DAY,
        HOUR
    }

    public static PartitionTerm identity(String column) {
        return new PartitionTerm(Transform.IDENTITY, column, 0);
    }
}
