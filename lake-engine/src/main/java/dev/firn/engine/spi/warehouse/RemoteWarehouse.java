package dev.firn.engine.spi.warehouse;

import dev.firn.sql.spi.plan.Plan;
import java.time.Instant;

/** A warehouse whose larger plans run on a cluster. Any thread may use it. */
public interface RemoteWarehouse {
    /** Throws UNSUPPORTED, naming the function or operator, if the cluster cannot run a plan. It calls no cluster. */
    void check(Plan plan);

    /**
     * Starts one statement's work. The new workspace closes with the embedded one, which runs its small plans.
     *
     * @param identity the lakehouse's identity, which marks the scratch tables as its own
     */
    Workspace open(Workspace embedded, String queryId, Instant now, String identity);
}
