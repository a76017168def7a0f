package dev.firn.statement.internal.warehouse;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.Warehouse;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.DefinitionSpec;
import java.util.Optional;

/** Creates, changes and drops warehouses. The one that was last created or declared is the session's. */
final class WarehouseService extends DefinitionService<Warehouse> {
    WarehouseService() {
        super(Kinds.WAREHOUSE);
    }

    @Override
    public void create(Declaration<Warehouse, DefinitionSpec<Warehouse>> declaration) {
        super.create(declaration);
        declaration.context().session().useWarehouse(Optional.of(declaration.name()));
    }

    @Override
    public void alter(
            CatalogObject<Warehouse> existing, Declaration<Warehouse, DefinitionSpec<Warehouse>> declaration) {
        if (existing.definition().cluster().isPresent()
                != declaration.spec().definition().cluster().isPresent()) {
            throw declaration.cannotAlter("the TYPE of");
        }
        super.alter(existing, declaration);
        declaration.context().session().useWarehouse(Optional.of(declaration.name()));
    }

    @Override
    public void beforeDrop(CatalogObject<Warehouse> warehouse, StatementContext context) {
        if (warehouse.name().equals(Kinds.DEFAULT_WAREHOUSE)) {
            throw warehouse.error(ErrorCode.OBJECT_IN_USE, "is built in, and cannot be dropped");
        }
        if (isCurrent(warehouse, context)) {
            context.session().useWarehouse(Optional.empty());
        }
    }

    static boolean isCurrent(CatalogObject<?> warehouse, StatementContext context) {
        return context.session().warehouse().equals(Optional.of(warehouse.name()));
    }
}
