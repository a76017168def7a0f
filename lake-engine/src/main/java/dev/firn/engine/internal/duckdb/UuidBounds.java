package dev.firn.engine.internal.duckdb;

import dev.firn.engine.spi.parquet.ParquetFooters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;

/**
 * Keeps the least and greatest UUID out of a file's footer, and so out of its manifest. Parquet orders UUIDs as unsigned
 * and Iceberg's library as signed, so an engine built on that would skip rows that match its filter.
 */
final class UuidBounds {
    private UuidBounds() {}

    static void remove(Path file, List<NestedField> fields) throws IOException {
        if (TypeUtil.find(Types.StructType.of(fields), Types.UUIDType.get()::equals) != null) {
            ParquetFooters.rewrite(file, UuidBounds::remove);
        }
    }

    private static void remove(FileMetaData footer) {
        List<SchemaElement> leaves =
                footer.getSchema().stream().filter(SchemaElement::isSetType).toList();
        for (RowGroup group : footer.getRow_groups()) {
            for (int i = 0; i < leaves.size(); i++) {
                Statistics statistics = group.getColumns().get(i).getMeta_data().getStatistics();
                if (statistics != null
                        && leaves.get(i).isSetLogicalType()
                        && leaves.get(i).getLogicalType().isSetUUID()) {
                    statistics.unsetMin();
                    statistics.unsetMax();
                    statistics.unsetMin_value();
                    statistics.unsetMax_value();
                }
            }
        }
    }
}
