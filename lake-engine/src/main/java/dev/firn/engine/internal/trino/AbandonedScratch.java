package dev.firn.engine.internal.trino;

import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.iceberg.ScratchName;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.engine.spi.warehouse.ClusterDriver;
import dev.firn.engine.spi.warehouse.ClusterDriver.AbandonedTables;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The scratch tables that statements have left behind, because their process or their cluster went down. */
final class AbandonedScratch {
    private AbandonedScratch() {}

    /** Does the work of {@link ClusterDriver#removeAbandoned}. */
    static List<AbandonedTables> sweep(Catalog catalog, UncheckedObjects objects, boolean dryRun) {
        Map<String, List<TrinoWarehouse>> byVolume = objects.list(Kinds.WAREHOUSE).stream()
                .filter(warehouse -> warehouse
                        .definition()
                        .cluster()
                        .flatMap(cluster -> cluster.volume(objects))
                        .isPresent())
                .flatMap(warehouse -> TrinoWarehouse.of(warehouse, objects, catalog.volumes()).stream())
                .collect(Collectors.groupingBy(TrinoWarehouse::volumeId, TreeMap::new, Collectors.toList()));
        List<AbandonedTables> found = new ArrayList<>();
        byVolume.forEach((id, warehouses) -> {
            Volume volume = warehouses.get(0).volume();
            Map<ScratchName, List<StoredFile>> tables = ScratchName.find(id, volume, "");
            tables.keySet()
                    .removeIf(name -> !OrphanGracePeriod.hasPassed(
                            name.began(), catalog.clock().instant()));
            int all = tables.size();
            tables.keySet().removeIf(name -> !name.isOf(catalog.identity()));
            if (tables.size() < all) {
                found.add(new AbandonedTables(
                        objects.byId(id).orElseThrow().name(),
                        all - tables.size(),
                        0,
                        Optional.of("they may be another lakehouse's")));
            }
            if (!tables.isEmpty()) {
                found.add(new AbandonedTables(
                        objects.byId(id).orElseThrow().name(),
                        tables.size(),
                        tables.values().stream()
                                .flatMap(List::stream)
                                .mapToLong(StoredFile::size)
                                .sum(),
                        dryRun ? Optional.empty() : remove(warehouses, volume, tables)));
            }
        });
        return found;
    }

    private static Optional<String> remove(
            List<TrinoWarehouse> warehouses, Volume volume, Map<ScratchName, List<StoredFile>> tables) {
        try {
            warehouses.forEach(warehouse -> ScratchTables.unregister(warehouse, "upkeep", tables.keySet()));
        } catch (FirnException e) {
            return Optional.of(e.problem());
        }
        ScratchTables.delete(volume, tables);
        return Optional.empty();
    }
}
