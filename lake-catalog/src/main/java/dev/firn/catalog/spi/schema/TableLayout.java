package dev.firn.catalog.spi.schema;

import dev.firn.api.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where and how a new table is stored.
 *
 * @param volume if empty, the volume of the schema, else of the database, else the default one
 * @param baseLocation a folder inside the volume; if empty, it is made from the table's name
 * @param sortedBy what written files are sorted by
 * @param properties Iceberg table properties
 * @param catalog the catalog that was asked for, which must be that of the table's database
 */
public record TableLayout(
        Optional<Name> volume,
        Optional<String> baseLocation,
        int formatVersion,
        List<PartitionTerm> partitionedBy,
        List<PartitionTerm> sortedBy,
        Map<String, String> properties,
        Optional<Name> catalog) {

    /** Format version 2 on the inherited volume, neither partitioned nor sorted. */
    public static final TableLayout DEFAULT =
            new TableLayout(Optional.empty(), Optional.empty(), 2, List.of(), List.of(), Map.of());

    public TableLayout(
            Optional<Name> volume,
            Optional<String> baseLocation,
            int formatVersion,
            List<PartitionTerm> partitionedBy,
            List<PartitionTerm> sortedBy,
            Map<String, String> properties) {
        this(volume, baseLocation, formatVersion, partitionedBy, sortedBy, properties, Optional.empty());
    }

    public TableLayout withPartitionedBy(List<PartitionTerm> terms) {
        return new TableLayout(volume, baseLocation, formatVersion, terms, sortedBy, properties);
    }

    public TableLayout withSortedBy(List<String> columns) {
        return new TableLayout(
                volume,
                baseLocation,
                formatVersion,
                partitionedBy,
                columns.stream().map(PartitionTerm::identity).toList(),
                properties);
    }

    public TableLayout withFormatVersion(int version) {
        return new TableLayout(volume, baseLocation, version, partitionedBy, sortedBy, properties);
    }
}
