package dev.firn.statement.internal.access;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.access.Grant;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.AccessAction;
import dev.firn.sql.spi.syntax.AccessAction.On;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/**
 * What grants are on: one object, or without one the account.
 *
 * @param future the type of the objects that are meant, if the object is only their container
 */
record GrantTarget(Optional<CatalogObject<?>> object, Optional<ObjectKind<?>> future, StatementContext context) {
    /** Returns what a statement names after ON, or after ALL those of them that the session sees. */
    static List<GrantTarget> named(On on, StatementContext context) {
        if (on.reach() == AccessAction.Reach.ACCOUNT) {
            return List.of(new GrantTarget(Optional.empty(), Optional.empty(), context));
        }
        ObjectName name = on.name().orElseThrow();
        if (on.reach() == AccessAction.Reach.ONE) {
            return List.of(new GrantTarget(
                    Optional.of(seen(type(on, name, context), name, context)), Optional.empty(), context));
        }
        ObjectKind<?> type = type(on, context);
        CatalogObject<?> container =
                seen(context.objects().kinds().named(on.container()).orElseThrow(), name, context);
        if (type.level().nameParts() <= container.name().parts().size()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(container.title() + " cannot hold a " + type)
                    .at(on.position());
        } else if (on.reach() == AccessAction.Reach.FUTURE) {
            return List.of(new GrantTarget(Optional.of(container), Optional.of(type), context));
        }

        return context.objects().list(type.opaque(), container.name()).stream()
                .filter(each -> !each.isTemporary()
                        && context.objects().kinds().of(each).equals(Optional.of(type)))
                .map(each -> new GrantTarget(Optional.of(each), Optional.empty(), context))
                .toList();
    }

    static ObjectKind<?> type(On on, StatementContext context) {
        return context.objects()
                .kinds()
                .named(on.type())
                .orElseThrow(() -> ErrorCode.UNSUPPORTED
                        .error("Grants on a " + on.type() + " are not supported")
                        .at(on.position()));
    }

    /** INTEGRATION stands for any of the three. */
    private static ObjectKind<?> type(On on, ObjectName name, StatementContext context) {
        if (!on.type().equals("INTEGRATION")) {
            return type(on, context);
        }
        return context.objects().kinds().all().stream()
                .filter(ObjectKind::isIntegration)
                .filter(each -> context.findAny(each, name).isPresent())
                .findFirst()
                .or(() -> context.objects().kinds().named("STORAGE INTEGRATION"))
                .orElse(CatalogIntegration.KIND);
    }

    /** Looks up an object that the session sees. With MANAGE GRANTS that is any, even one that it may not use. */
    static CatalogObject<?> seen(ObjectKind<?> type, ObjectName name, StatementContext context) {
        ObjectKind<Object> kind = type.opaque();
        return name.position().locate(() -> {
            Name full = context.qualify(kind, name);
            CatalogObject<?> found = context.objects()
                    .findAny(kind, full)
                    .filter(context.rights()::sees)
                    .orElseGet(() -> context.objects().requireAny(kind, full));
            // As elsewhere, TABLE names a relation of any kind.
            return type.equals(Kinds.TABLE) || found.is(kind)
                    ? found
                    : context.objects().as(kind, found);
        });
    }

    private String id() {
        return object.map(CatalogObject::id).orElse(Grants.ACCOUNT);
    }

    Optional<ObjectKind<?>> type() {
        return future.or(() -> object.flatMap(context.objects().kinds()::of));
    }

    Optional<String> futureName() {
        return future.map(ObjectKind::grantName);
    }

    List<Privilege> grantable() {
        return object.isEmpty()
                ? context.objects().kinds().accountPrivileges()
                : type().map(context.objects().kinds()::privilegesOn).orElse(List.of());
    }

    /** Returns all that are stored with it, future or not. */
    List<Grant> grants() {
        Grants all = Grants.of(context.transaction());
        return object.map(all::on).orElseGet(all::onAccount);
    }

    void store(List<Grant> grants) {
        object.ifPresent(context.objects()::requireExists);
        Grants.of(context.transaction()).set(id(), grants);
    }

    /** Returns the role on whose authority the session may grant a privilege, or revoke it. */
    String grantor(Privilege privilege) {
        Rights rights = context.rights();
        if (future.isPresent()) {
            // They would reach into objects that other roles will own.
            rights.requireOnAccount(Privilege.MANAGE_GRANTS);
        }
        if (isManaged()) {
            return object.map(CatalogObject::owner).orElse(rights.role());
        }
        return grants().stream()
                .filter(grant -> grant.grantOption()
                        && grant.is(privilege, grant.role(), futureName())
                        && rights.active().contains(grant.role()))
                .map(Grant::role)
                .findFirst()
                .orElseThrow(() -> refusal("the right to grant " + privilege));
    }

    /** Tells whether the session owns it, or has MANAGE GRANTS. */
    boolean isManaged() {
        Rights rights = context.rights();
        return rights.seesAll()
                || object.filter(each -> rights.has(each, Privilege.OWNERSHIP)).isPresent();
    }

    FirnException refusal(String lacking) {
        return object.map(each -> context.rights().refusal(each, lacking))
                .orElseGet(() -> context.rights().insufficient("the account", lacking));
    }
}
