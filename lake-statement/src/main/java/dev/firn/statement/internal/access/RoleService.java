package dev.firn.statement.internal.access;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.DefinitionService;
import dev.firn.statement.spi.ddl.DefinitionSpec;

/** Creates and drops roles. CREATE ROLE has no option but COMMENT. */
final class RoleService extends DefinitionService<Roles.Role> {
    RoleService() {
        super(Roles.KIND);
    }

    @Override
    public void create(Declaration<Roles.Role, DefinitionSpec<Roles.Role>> declaration) {
        if (declaration.mode() == CreateMode.REPLACE) {
            declaration.existing().ifPresent(old -> beforeDrop(old, declaration.context()));
        }
        super.create(declaration);
    }

    /** Leaves nothing for a later role of the same name to find. What the role owned goes to the one that drops it. */
    @Override
    public void beforeDrop(CatalogObject<Roles.Role> role, StatementContext context) {
        String name = role.name().last();
        Transaction transaction = context.transaction();
        context.rights().checkDrop(role);
        if (name.equals(context.session().role())) {
            throw role.error(ErrorCode.OBJECT_IN_USE, "is the session's primary role")
                    .withRemedy("Use another first.");
        }
        transaction.objects().owners().transferAll(name, context.session().role(), role.id());
        Grants.of(transaction).revokeAll(name);
        Roles.of(transaction).remove(Roles.Holder.role(name));
    }
}
