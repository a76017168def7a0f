package dev.firn.statement.spi;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.RemoteWarehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.util.Optional;

/**
 * The warehouse that a session or a dynamic table names. A name that is absent, or no longer means anything, stands for
 * the default warehouse. Any thread may use it.
 */
public record ChosenWarehouse(Name name, Optional<RemoteWarehouse> remote) {
    private static final ChosenWarehouse DEFAULT = new ChosenWarehouse(Kinds.DEFAULT_WAREHOUSE, Optional.empty());

    /** Looks the warehouse up. The session needs USAGE on one that is a cluster. */
    public static ChosenWarehouse of(Optional<Name> name, StatementContext context) {
        UncheckedObjects objects = context.transaction().objects();
        return name.filter(other -> !other.equals(Kinds.DEFAULT_WAREHOUSE))
                .flatMap(other -> objects.find(Kinds.WAREHOUSE, other))
                .map(warehouse -> {
                    if (warehouse.definition().cluster().isPresent()) {
                        context.rights().require(warehouse, Privilege.USAGE);
                    }
                    return new ChosenWarehouse(
                            warehouse.name(),
                            Warehouses.clusters()
                                    .open(
                                            warehouse,
                                            objects,
                                            context.engine().catalog().volumes()));
                })
                .orElse(DEFAULT);
    }

    /** Throws UNSUPPORTED, naming the function or operator, if this warehouse cannot run a plan. */
    public void check(Plan plan) {
        remote.ifPresent(cluster -> cluster.check(plan));
    }

    /** Returns a workspace on this warehouse, which closes with an embedded one. */
    public Workspace open(Workspace embedded, StatementContext context) {
        return remote.map(cluster -> cluster.open(
                        embedded,
                        context.queryId(),
                        context.now(),
                        context.engine().catalog().identity()))
                .orElse(embedded);
    }
}
