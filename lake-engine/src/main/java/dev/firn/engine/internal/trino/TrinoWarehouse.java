package dev.firn.engine.internal.trino;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.iceberg.ScratchName;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Cluster;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.engine.internal.trino.sql.TrinoLiterals;
import dev.firn.engine.internal.trino.sql.TrinoPlanRenderer;
import dev.firn.engine.spi.warehouse.RemoteWarehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.Credentials;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * A warehouse of type TRINO, resolved from its stored definition.
 *
 * @param volume where scratch tables go
 * @param environment the environment variables, for secrets that name one
 */
record TrinoWarehouse(Name name, Cluster cluster, String volumeId, Volume volume, Map<String, String> environment)
        implements RemoteWarehouse {

    /** Resolves a stored warehouse, or returns nothing if it is an embedded one. */
    static Optional<TrinoWarehouse> of(
            CatalogObject<Kinds.Warehouse> warehouse, UncheckedObjects objects, OpenVolumes volumes) {
        return warehouse.definition().cluster().map(cluster -> {
            CatalogObject<Kinds.ExternalVolume> volume = cluster.volume(objects)
                    .orElseThrow(() -> ErrorCode.INVALID_STATE
                            .error("The volume of " + warehouse.title() + " has been dropped")
                            .on(warehouse.name())
                            .withRemedy("Run ALTER WAREHOUSE " + warehouse.name() + " SET EXTERNAL_VOLUME = ..."));
            return new TrinoWarehouse(
                    warehouse.name(),
                    cluster,
                    volume.id(),
                    volumes.open(volume.definition().active()),
                    volumes.environment());
        });
    }

    @Override
    public void check(Plan plan) {
        TrinoPlanRenderer.check(Optimizer.optimize(plan));
    }

    @Override
    public Workspace open(Workspace embedded, String queryId, Instant now, String identity) {
        return embedded.hold(new TrinoWorkspace(this, embedded, queryId, ScratchName.newRun(now, identity)));
    }

    /** Returns the properties for the driver. */
    Properties properties() {
        Properties properties = new Properties();
        properties.setProperty("user", cluster.user());
        properties.setProperty("source", "firn");
        properties.setProperty("timezone", "UTC");
        cluster.secrets()
                .forEach((key, secret) ->
                        properties.setProperty(key, Credentials.resolve(secret.value(), environment, name)));
        return properties;
    }

    /** Returns a name within the cluster's catalog, as SQL. */
    String inCatalog(String path) {
        return TrinoLiterals.identifier(cluster.catalog()) + "." + path;
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
