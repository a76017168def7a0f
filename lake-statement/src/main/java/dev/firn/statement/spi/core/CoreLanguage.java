package dev.firn.statement.spi.core;

import dev.firn.api.ScalarFunction;
import dev.firn.statement.internal.access.AccessFeature;
import dev.firn.statement.internal.access.StatementPrivileges;
import dev.firn.statement.internal.catalog.CatalogFeature;
import dev.firn.statement.internal.container.ContainerStatements;
import dev.firn.statement.internal.ddl.GetDdl;
import dev.firn.statement.internal.function.JavaFunctions;
import dev.firn.statement.internal.query.QueryStatements;
import dev.firn.statement.internal.session.ParameterStatements;
import dev.firn.statement.internal.session.SessionStatements;
import dev.firn.statement.internal.travel.TravelFeature;
import dev.firn.statement.internal.view.ViewStatements;
import dev.firn.statement.internal.volume.VolumeStatements;
import dev.firn.statement.internal.warehouse.WarehouseStatements;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.ddl.ObjectTypes;
import java.util.List;
import java.util.stream.Stream;

/** The language that every lakehouse has: queries, sessions, roles, and the objects that belong to no one feature. */
public final class CoreLanguage {
    private CoreLanguage() {}

    /** Returns that language with what some features add to it, all behind the check of privileges. */
    public static Registry with(List<ScalarFunction> functions, List<Feature> features) {
        Stream<Feature> core = Stream.of(
                registry -> registry.share(ObjectTypes.class, new ObjectTypes()),
                registry -> registry.function(GetDdl.NAME, GetDdl::function),
                ContainerStatements::install,
                WarehouseStatements::install,
                ViewStatements::install,
                VolumeStatements::install,
                SessionStatements::install,
                ParameterStatements::install,
                new QueryStatements(),
                new AccessFeature(),
                new JavaFunctions(functions),
                new CatalogFeature(),
                new TravelFeature());
        return new Registry(
                StatementPrivileges::run, Stream.concat(core, features.stream()).toList());
    }
}
