package dev.firn.statement.spi.core;

import dev.firn.statement.internal.container.ContainerStatements;
import dev.firn.statement.internal.ddl.GetDdl;
import dev.firn.statement.internal.session.ParameterStatements;
import dev.firn.statement.internal.session.SessionStatements;
import dev.firn.statement.internal.view.ViewStatements;
import dev.firn.statement.internal.volume.VolumeStatements;
import dev.firn.statement.internal.warehouse.WarehouseStatements;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.ddl.ObjectTypes;

/** The statements on the session, and on the objects that belong to no one feature. */
public final class CoreFeature implements Feature {
    @Override
    public void install(Registry registry) {
        registry.share(ObjectTypes.class, new ObjectTypes());
        registry.function(GetDdl.NAME, GetDdl::function);
        ContainerStatements.install(registry);
        WarehouseStatements.install(registry);
        ViewStatements.install(registry);
        VolumeStatements.install(registry);
        SessionStatements.install(registry);
        ParameterStatements.install(registry);
    }
}
