package dev.firn.external.internal.unload;

import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import java.util.Optional;

/**
 * What is to be unloaded, in any format.
 *
 * @param folder the value of PARTITION BY, never NULL
 * @param targetBytes the size at which a new file is started
 */
record UnloadRequest(
        Plan rows, Optional<Expr> folder, boolean header, long targetBytes, CallSite site, Workspace workspace) {}
