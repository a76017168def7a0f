package dev.firn.statement.internal.access;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.access.Grant;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.AccessAction;
import dev.firn.sql.spi.syntax.AccessAction.Privileges;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** GRANT and REVOKE, of privileges and of ownership. */
final class GrantStatements {
    private static final Set<String> ALL = Set.of("ALL", "ALL PRIVILEGES");

    private final Privileges statement;
    private final StatementContext context;
    private final String role;

    private GrantStatements(Statement.Access statement, StatementContext context) {
        this.statement = (Privileges) statement.action();
        this.context = context;
        this.role = RoleStatements.existing(this.statement.role(), context);
    }

    static void install(Registry registry) {
        registry.statement(
                Statement.Access.class,
                StatementHandler.Effect.DEFINE,
                (statement, context) -> {
                    try {
                        new GrantStatements(statement, context)
                                .run(statement.command().equals("GRANT"));
                        return Result.done();
                    } catch (FirnException e) {
                        throw e.at(statement.position());
                    }
                },
                "GRANT",
                "REVOKE");
    }

    private void run(boolean granting) {
        List<GrantTarget> subjects = GrantTarget.named(statement.on(), context);
        if (statement.privileges().get(0).name().equals(Privilege.OWNERSHIP.toString())) {
            checkTransfer(granting);
            subjects.forEach(this::transfer);
            return;
        } else if (granting && statement.ending().isPresent()) {
            throw ErrorCode.SYNTAX_ERROR.error("CURRENT GRANTS goes only with OWNERSHIP");
        } else if (statement.on().reach() == AccessAction.Reach.ALL) {
            // A misspelt privilege is a mistake even if there is nothing to grant it on.
            privileges(context.objects().kinds().privilegesOn(GrantTarget.type(statement.on(), context)));
        }
        for (GrantTarget subject : subjects) {
            for (Privilege privilege : privileges(subject.grantable())) {
                subject.store(granting ? granted(subject, privilege) : revoked(subject, privilege));
            }
        }
    }

    private List<Privilege> privileges(List<Privilege> grantable) {
        if (statement.privileges().size() == 1
                && ALL.contains(statement.privileges().get(0).name())) {
            return grantable;
        }
        List<String> names = grantable.stream().map(Privilege::toString).toList();
        return statement.privileges().stream()
                .map(word -> {
                    if (!names.contains(word.name())) {
                        throw ErrorCode.INVALID_STATEMENT
                                .error(word.name() + " is not a privilege on this "
                                        + statement.on().type().toLowerCase(Locale.ROOT))
                                .at(word.position())
                                .withRemedy("It has " + (names.isEmpty() ? "OWNERSHIP alone" : String.join(", ", names))
                                        + ".");
                    }
                    return grantable.get(names.indexOf(word.name()));
                })
                .toList();
    }

    private List<Grant> granted(GrantTarget subject, Privilege privilege) {
        String grantor = subject.grantor(privilege);
        List<Grant> grants = new ArrayList<>(subject.grants());
        Predicate<Grant> same = grant -> grant.is(privilege, role, subject.futureName());
        if (grants.stream().noneMatch(same)) {
            grants.add(new Grant(privilege, role, subject.futureName(), statement.option(), grantor, context.now()));
        } else if (statement.option()) {
            grants.replaceAll(grant -> same.test(grant) ? grant.withGrantOption(true) : grant);
        }
        return grants;
    }

    private List<Grant> revoked(GrantTarget subject, Privilege privilege) {
        String grantor = subject.grantor(privilege);
        List<Grant> grants = new ArrayList<>(subject.grants());
        grants.stream()
                .filter(grant -> grant.is(privilege, role, subject.futureName()))
                .findFirst()
                .ifPresent(grant -> {
                    if (grant.isBuiltIn()) {
                        throw ErrorCode.INVALID_STATEMENT.error(
                                privilege + " is built into role " + role + ", and cannot be revoked");
                    } else if (!subject.isManaged() && !grant.grantedBy().equals(grantor)) {
                        throw subject.refusal("the right to revoke what another role has granted");
                    }
                    grants.remove(grant);
                    revokeDependents(grant, grants, subject);
                    if (statement.option()) {
                        grants.add(grant.withGrantOption(false));
                    }
                });
        return grants;
    }

    /** Removes what a role has passed on by its grant option. What the owner has granted depends on no grant. */
    private void revokeDependents(Grant revoked, List<Grant> grants, GrantTarget subject) {
        if (!revoked.grantOption() || subject.object().map(CatalogObject::owner).equals(Optional.of(revoked.role()))) {
            return;
        }
        List<Grant> dependents = grants.stream()
                .filter(grant -> grant.grantedBy().equals(revoked.role())
                        && grant.is(revoked.privilege(), grant.role(), revoked.future()))
                .toList();
        if (!dependents.isEmpty() && !statement.ending().equals(Optional.of("CASCADE"))) {
            throw ErrorCode.OBJECT_IN_USE
                    .error("Role " + revoked.role() + " has passed " + revoked.privilege() + " on to "
                            + dependents.get(0).role())
                    .withRemedy("Add CASCADE to revoke that too.");
        }
        grants.removeAll(dependents);
        dependents.forEach(dependent -> revokeDependents(dependent, grants, subject));
    }

    private void checkTransfer(boolean granting) {
        AccessAction.Reach reach = statement.on().reach();
        if (reach == AccessAction.Reach.FUTURE) {
            throw ErrorCode.UNSUPPORTED
                    .error("OWNERSHIP of future objects is not supported")
                    .withRemedy("Create them in the role that is to own them.");
        } else if (!granting
                || statement.option()
                || statement.privileges().size() > 1
                || reach == AccessAction.Reach.ACCOUNT) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "OWNERSHIP can only be given to another role, by itself, and of an object");
        }
    }

    private void transfer(GrantTarget subject) {
        CatalogObject<?> object = subject.object().orElseThrow();
        Rights rights = context.rights();
        if (!subject.isManaged()) {
            throw subject.refusal(Privilege.OWNERSHIP.toString());
        } else if (!rights.seesAll() && !rights.active().contains(role)) {
            // A view or a task would run with the rights of its new owner.
            throw subject.refusal("MANAGE GRANTS, and does not hold role " + role);
        }
        Map<Boolean, List<Grant>> current = subject.grants().stream()
                .collect(Collectors.partitioningBy(grant -> grant.future().isEmpty() && !grant.isBuiltIn()));
        if (statement.ending().isEmpty()
                && !current.getOrDefault(true, List.of()).isEmpty()) {
            throw object.error(ErrorCode.OBJECT_IN_USE, "has privileges granted on it, which depend on its owner")
                    .withRemedy("Add COPY CURRENT GRANTS or REVOKE CURRENT GRANTS.");
        }
        subject.store(
                statement.ending().equals(Optional.of("COPY"))
                        ? subject.grants()
                        : current.getOrDefault(false, List.of()));
        context.transaction().objects().owners().transfer(object, role);
    }
}
