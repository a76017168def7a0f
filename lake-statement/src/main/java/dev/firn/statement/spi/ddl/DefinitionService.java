package dev.firn.statement.spi.ddl;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.statement.spi.StatementContext;

/** The service of a kind whose objects are no more than their stored definitions. Extend it to add checks. */
public class DefinitionService<D> implements ObjectService<D, DefinitionSpec<D>> {
    private final ObjectKind<D> kind;

    public DefinitionService(ObjectKind<D> kind) {
        this.kind = kind;
    }

    @Override
    public ObjectKind<D> kind() {
        return kind;
    }

    @Override
    public void create(Declaration<D, DefinitionSpec<D>> declaration) {
        declaration.create(declaration.spec().definition());
    }

    @Override
    public void alter(CatalogObject<D> existing, Declaration<D, DefinitionSpec<D>> declaration) {
        declaration.update(existing, declaration.spec().definition());
    }

    @Override
    public DefinitionSpec<D> describe(CatalogObject<D> object, StatementContext context) {
        return DefinitionSpec.of(object.name(), object.definition());
    }
}
