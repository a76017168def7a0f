package dev.firn.engine.internal.remote;

import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.util.List;
import org.apache.iceberg.DataFile;

/** A workspace that runs its larger plans on other machines, which read and write the volumes themselves. */
public interface RemoteWorkspace extends Workspace {
    /** Tells whether a plan would run on the other machines. */
    boolean takes(Plan plan);

    /** Has them write a plan's rows into an empty scratch table, and returns its files, which outlast it. */
    List<DataFile> fill(ScratchTable table, Plan rows);
}
