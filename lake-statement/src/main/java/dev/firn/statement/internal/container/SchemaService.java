package dev.firn.statement.internal.container;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.statement.SchemaSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;

/** Creates and changes schemas. */
final class SchemaService extends ContainerService<SchemaSpec> {
    @Override
    public ObjectKind<Kinds.Container> kind() {
        return Kinds.SCHEMA;
    }

    @Override
    public void create(Declaration<Kinds.Container, SchemaSpec> declaration) {
        requireNotBuiltIn(declaration.name(), declaration.source().name());
        enter(declaration.create(Kinds.Container.PLAIN).name(), declaration.context());
    }

    static void requireNotBuiltIn(Name name, Position position) {
        if (name.last().equals(Kinds.INFORMATION_SCHEMA)) {
            throw ErrorCode.OBJECT_EXISTS
                    .error("Schema INFORMATION_SCHEMA is built in")
                    .at(position);
        }
    }

    @Override
    public SchemaSpec describe(CatalogObject<Kinds.Container> schema, StatementContext context) {
        return SchemaSpec.named(schema.name().toString());
    }
}
