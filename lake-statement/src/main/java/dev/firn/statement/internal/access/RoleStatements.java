package dev.firn.statement.internal.access;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.Roles.Holder;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.syntax.AccessAction;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.DefinitionSpec;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The statements that make roles, grant them and switch between them. */
final class RoleStatements {
    private static final RoleService SERVICE = new RoleService();
    private static final SqlAdapter<DefinitionSpec<Roles.Role>> SQL =
            SqlAdapter.ofOptions((options, context) -> new Roles.Role(), (role, ddl) -> {});

    private RoleStatements() {}

    static void install(Registry registry) {
        ObjectType.of(SERVICE, SQL)
                .on("CREATE", Statement.Create.class, DEFINE, RoleStatements::create)
                .on("DROP", Statement.OnObject.class, DEFINE, RoleStatements::drop)
                .on("USE", Statement.OnObject.class, READ, RoleStatements::use)
                .alter(RoleStatements::alter)
                .show(RoleStatements::show)
                .install(registry);
        registry.statement(Statement.Access.class, READ, RoleStatements::useSecondary, "USE SECONDARY ROLES");
        registry.statement(Statement.Access.class, DEFINE, RoleStatements::grant, "GRANT ROLE", "REVOKE ROLE");
        registry.function(
                "IS_ROLE_IN_SESSION",
                context -> SqlFunction.scalar(
                        "IS_ROLE_IN_SESSION(role_name)",
                        "Tells whether a role is among the session's active ones, or below one of them.",
                        call -> Exprs.of(Rights.of(
                                        context.transaction(), context.session().caller())
                                .active()
                                .contains(call.constant(0, SqlType.VARCHAR, String.class)))));
    }

    /** Returns the name of a role, and makes the commit fail if it is dropped meanwhile. Anyone may grant to any role. */
    static String existing(ObjectName name, StatementContext context) {
        stored(name, context).ifPresent(context.objects()::requireExists);
        return name.name().last();
    }

    /** Returns nothing for a role that is built in, and fails for one that does not exist. */
    static Optional<CatalogObject<Roles.Role>> stored(ObjectName name, StatementContext context) {
        Name role = context.qualify(Roles.KIND, name);
        return Roles.BUILT_IN.contains(role.last())
                ? Optional.empty()
                : context.objects().find(Roles.KIND, role).or(() -> Optional.of(context.require(Roles.KIND, name)));
    }

    /** The opener of the lakehouse is a user without having been created. */
    private static Holder existing(AccessAction.Grantee grantee, StatementContext context) {
        if (!grantee.user()) {
            return Holder.role(existing(grantee.name(), context));
        }
        Name user = context.qualify(User.KIND, grantee.name());
        if (!context.session().actor().isUser(user.last())) {
            context.objects()
                    .requireExists(context.objects()
                            .find(User.KIND, user)
                            .orElseGet(() -> context.require(User.KIND, grantee.name())));
        }
        return Holder.user(user.last());
    }

    private static Result create(Statement.Create create, StatementContext context) {
        Name name = context.qualify(Roles.KIND, create.name());
        if (Roles.BUILT_IN.contains(name.last()) && create.existing() == CreateMode.KEEP) {
            return Result.status(name.last() + " already exists, statement succeeded.");
        }
        refuseBuiltIn(create.name(), ErrorCode.OBJECT_EXISTS);
        return DdlStatements.create(SERVICE, SQL, create, context);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        refuseBuiltIn(alter.name(), ErrorCode.INVALID_STATEMENT);
        return AlterStatements.alter(
                Roles.KIND,
                alter,
                context,
                role -> AlterStatements.update(role, AlterStatements.requireSet(alter), context));
    }

    private static Result drop(Statement.OnObject drop, StatementContext context) {
        refuseBuiltIn(drop.name(), ErrorCode.OBJECT_IN_USE);
        return DdlStatements.drop(SERVICE, drop, context);
    }

    private static void refuseBuiltIn(ObjectName name, ErrorCode code) {
        if (Roles.BUILT_IN.contains(name.name().toString())) {
            throw code.error("Role " + name.name() + " is built in")
                    .on(name.name())
                    .at(name.position());
        }
    }

    private static Result use(Statement.OnObject use, StatementContext context) {
        stored(use.name(), context);
        String role = use.name().name().last();
        if (!context.rights().available().contains(role)) {
            throw ErrorCode.NOT_AUTHORIZED
                    .error("Role " + Name.quote(role) + " is not granted to "
                            + context.session().actor().name() + ", who is not authorized to use it")
                    .at(use.name().position())
                    .withRemedy("Grant it to the user, or to a role that the user holds, such as SYSADMIN.");
        }
        context.session().become(context.session().actor().withRole(role));
        return Result.done();
    }

    private static Result useSecondary(Statement.Access use, StatementContext context) {
        context.session()
                .become(context.session().actor().withSecondary(((AccessAction.SecondaryRoles) use.action()).all()));
        return Result.done();
    }

    private static Result grant(Statement.Access statement, StatementContext context) {
        AccessAction.Membership action = (AccessAction.Membership) statement.action();
        Holder holder = existing(action.grantee(), context);
        Rights rights = context.rights();
        for (ObjectName name : action.roles()) {
            String role = existing(name, context);
            try {
                if (context.objects()
                        .find(Roles.KIND, Name.of(role))
                        .filter(stored -> rights.has(stored, Privilege.OWNERSHIP))
                        .isEmpty()) {
                    rights.requireOnAccount(Privilege.MANAGE_GRANTS);
                }
                if (statement.command().equals("GRANT ROLE")) {
                    Roles.of(context.transaction())
                            .grant(new Roles.Membership(role, holder, rights.role(), context.now()));
                } else {
                    Roles.of(context.transaction()).revoke(role, holder);
                }
            } catch (FirnException e) {
                throw e.at(name.position());
            }
        }
        return Result.done();
    }

    private static Result show(Statement.Show show, StatementContext context) {
        Stream<CatalogObject<Roles.Role>> builtIn = Roles.BUILT_IN.stream()
                .filter(ShowFilter.names(show))
                .map(name -> new CatalogObject<>(
                        name,
                        0,
                        Roles.KIND.label(),
                        Name.of(name),
                        Instant.EPOCH,
                        "",
                        "",
                        Traits.PLAIN,
                        new Roles.Role()));
        List<Roles.Membership> all = Roles.of(context.transaction()).memberships();
        Set<String> active = context.rights().active();
        String current = context.session().role();
        BiFunction<CatalogObject<?>, Holder.Type, Long> holders = (role, type) -> all.stream()
                .filter(each ->
                        each.role().equals(role.name().last()) && each.holder().type() == type)
                .count();
        return ShowFilter.<Roles.Role>listing()
                .text("is_current", role -> role.name().last().equals(current) ? "Y" : "N")
                .text(
                        "is_inherited",
                        role -> !role.name().last().equals(current)
                                        && active.contains(role.name().last())
                                ? "Y"
                                : "N")
                .number("assigned_to_users", role -> holders.apply(role, Holder.Type.USER))
                .number("granted_to_roles", role -> holders.apply(role, Holder.Type.ROLE))
                .number(
                        "granted_roles",
                        role -> all.stream()
                                .filter(each -> each.holder()
                                        .equals(Holder.role(role.name().last())))
                                .count())
                .text("owner", CatalogObject::owner)
                .text("comment", CatalogObject::comment)
                .result(Stream.concat(builtIn, ShowFilter.objects(Roles.KIND, show, context).stream())
                        .sorted(Comparator.comparing(role -> role.name().last()))
                        .limit(show.limit().orElse(Long.MAX_VALUE))
                        .toList());
    }
}
