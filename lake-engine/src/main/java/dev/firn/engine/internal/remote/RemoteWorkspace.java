package dev.firn.engine.internal.remote;

import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;
import org.apache.iceberg.DataFile;

/** A workspace that runs its larger plans on a cluster, which reads and writes the volumes itself. */
public interface RemoteWorkspace extends Workspace {
    /** Tells whether a plan would run on the cluster. */
    boolean takes(Plan plan);

    /**
     * Has the cluster write a plan's rows into an empty scratch table. Returns the data files, which outlive that
     * table.
     */
    List<DataFile> fill(ScratchTable table, Plan rows);
}
