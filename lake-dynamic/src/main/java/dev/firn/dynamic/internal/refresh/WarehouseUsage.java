package dev.firn.dynamic.internal.refresh;

import dev.firn.api.Name;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.statement.spi.ChosenWarehouse;
import java.util.Optional;

/**
 * Where a refresh ran, as history stores it.
 *
 * @param steps absent unless the warehouse is a cluster
 */
public record WarehouseUsage(Name warehouse, Optional<Steps> steps) {
    /** How many plans ran on the cluster, and how many were small enough to stay on the embedded warehouse. */
    public record Steps(int trino, int embedded) {}

    static WarehouseUsage of(ChosenWarehouse warehouse, Workspace workspace) {
        return new WarehouseUsage(
                warehouse.name(), workspace.steps().map(steps -> new Steps(steps.remote(), steps.embedded())));
    }
}
