package dev.firn.catalog.spi.schema;

import dev.firn.api.ErrorCode;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;

/**
 * Keeps tables from being partitioned by a UUID itself. Iceberg's Java library sums a manifest's partitions up in signed
 * order and PyIceberg compares them as unsigned, so under a filter it would pass over files that hold matching rows.
 */
public final class UuidPartitions {
    private UuidPartitions() {}

    /** Refuses such a term in a spec, unless it is among those that the table has already. */
    public static void refuseNew(PartitionSpec spec, List<PartitionField> existing) {
        for (PartitionField field : spec.fields()) {
            if (field.transform().isIdentity()
                    && spec.schema().findType(field.sourceId()) instanceof Types.UUIDType
                    && existing.stream()
                            .noneMatch(old -> old.sourceId() == field.sourceId()
                                    && old.transform().isIdentity())) {
                String column = spec.schema().findColumnName(field.sourceId());
                throw ErrorCode.UNSUPPORTED
                        .error("A table cannot be partitioned by the UUID column " + column
                                + ", as engines order UUIDs differently and some would lose rows")
                        .withRemedy("Partition it by BUCKET(n, " + column + ").");
            }
        }
    }
}
