package dev.firn.engine.spi.warehouse;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.volume.spi.OpenVolumes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks the definitions of warehouses that are clusters, opens them, and cleans up after them. */
public interface ClusterDriver {
    /**
     * The scratch tables that statements have left on one volume, because their process or their cluster went down.
     *
     * @param obstacle why the tables are still there, if they could not be removed
     */
    record AbandonedTables(Name volume, int tables, long bytes, Optional<String> obstacle) {}

    /** Fails unless the cluster's JDBC driver is on the class path. */
    void requireInstalled();

    /** Fails unless a URL may be stored as a cluster's. The function makes the error from a phrase like "must be ...". */
    void checkUrl(String url, Function<String, FirnException> invalid);

    /** Tells whether a URL makes the JDBC driver read a local file, or sign in as this machine. */
    boolean usesMachine(String url);

    /** Returns the warehouse options that are secrets, each with the key under which it is stored. */
    Map<String, String> secretOptions();

    /** Opens a warehouse from its stored definition, or returns nothing if it is an embedded one. It calls no cluster. */
    Optional<RemoteWarehouse> open(
            CatalogObject<Kinds.Warehouse> warehouse, UncheckedObjects objects, OpenVolumes volumes);

    /**
     * Removes this lakehouse's scratch tables that are older than the orphan grace period, after which no statement can
     * still commit. It calls a cluster only if there are any.
     */
    List<AbandonedTables> removeAbandoned(Catalog catalog, UncheckedObjects objects, boolean dryRun);
}
