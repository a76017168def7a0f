package dev.firn.statement.internal.access;

import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.DefinitionSpec;

/** Creates, changes and drops users. */
final class UserService extends DefinitionService<User> {
    UserService() {
        super(User.KIND);
    }

    /** A new user holds no role, not even those of an opener or a replaced user with the same name. */
    @Override
    public void create(Declaration<User, DefinitionSpec<User>> declaration) {
        beforeDrop(declaration.create(declaration.spec().definition()), declaration.context());
    }

    @Override
    public void alter(CatalogObject<User> existing, Declaration<User, DefinitionSpec<User>> declaration) {
        declaration.update(
                existing,
                declaration.spec().definition().withTokens(existing.definition().tokens()));
    }

    @Override
    public void beforeDrop(CatalogObject<User> user, StatementContext context) {
        Roles.of(context.transaction()).remove(Roles.Holder.user(user.name().last()));
    }
}
