package dev.firn.engine.spi;

import dev.firn.engine.internal.duckdb.DuckDbWarehouse;
import dev.firn.engine.internal.trino.TrinoClusterDriver;
import dev.firn.engine.spi.warehouse.ClusterDriver;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;

/** Where other modules get warehouses. No other class outside their own packages names DuckDB's or Trino's classes. */
public final class Warehouses {
    private Warehouses() {}

    /** Returns a new embedded warehouse, which the caller closes. DuckDB starts when the first plan runs. */
    public static Warehouse embedded(DuckDbLimits limits) {
        return new DuckDbWarehouse(limits);
    }

    /** Returns the driver for the warehouses that are clusters. */
    public static ClusterDriver clusters() {
        return new TrinoClusterDriver();
    }
}
