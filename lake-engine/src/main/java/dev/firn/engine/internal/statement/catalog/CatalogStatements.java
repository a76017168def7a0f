package dev.firn.engine.internal.statement.catalog;

import dev.firn.engine.internal.statement.Feature;
import dev.firn.engine.internal.statement.Registry;

/** The statements on the session, and on the objects that belong to no one feature. */
public final class CatalogStatements implements Feature {
    @Override
    public void install(Registry registry) {
        ContainerStatements.install(registry);
        WarehouseStatements.install(registry);
        ViewStatements.install(registry);
        VolumeStatements.install(registry);
        SessionStatements.install(registry);
        ParameterStatements.install(registry);
    }
}
