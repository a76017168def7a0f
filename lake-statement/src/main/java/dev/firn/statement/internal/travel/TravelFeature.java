package dev.firn.statement.internal.travel;

import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;

/** The functions that list and recover the earlier versions of a table of any kind. */
public final class TravelFeature implements Feature {
    @Override
    public void install(Registry registry) {
        registry.tableFunction(TableVersions.NAME, TableVersions::rows);
        registry.procedure(FailSafeRecovery.NAME, FailSafeRecovery::run);
    }
}
