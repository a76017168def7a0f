package dev.firn.statement.internal.access;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Grant;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.Roles.Holder;
import dev.firn.catalog.spi.access.Roles.Membership;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.AccessAction;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** SHOW GRANTS and SHOW FUTURE GRANTS. */
final class ShowGrants {
    /** The object is absent for the account. */
    private record Line(Grant grant, String type, Optional<Name> object) {}

    private static final Listing<Line> CURRENT = new Listing<Line>()
            .instant("created_on", line -> line.grant().createdOn())
            .text("privilege", line -> line.grant().privilege())
            .text("granted_on", Line::type)
            .text("name", Line::object)
            .text("granted_to", line -> "ROLE")
            .text("grantee_name", line -> line.grant().role())
            .text("grant_option", line -> line.grant().grantOption())
            .text("granted_by", line -> line.grant().grantedBy());

    private static final Listing<Line> FUTURE = new Listing<Line>()
            .instant("created_on", line -> line.grant().createdOn())
            .text("privilege", line -> line.grant().privilege())
            .text("grant_on", line -> line.grant().future().orElseThrow())
            .text(
                    "name",
                    line -> line.object().orElseThrow() + ".<"
                            + line.grant().future().orElseThrow() + ">")
            .text("grant_to", line -> "ROLE")
            .text("grantee_name", line -> line.grant().role())
            .text("grant_option", line -> line.grant().grantOption());

    private static final Listing<Membership> MEMBERSHIPS = new Listing<Membership>()
            .instant("created_on", Membership::createdOn)
            .text("role", Membership::role)
            .text("granted_to", each -> each.holder().type())
            .text("grantee_name", each -> each.holder().name())
            .text("granted_by", Membership::grantedBy);

    private final StatementContext context;
    private final Rights rights;
    private final List<Membership> memberships;

    private ShowGrants(StatementContext context) {
        this.context = context;
        this.rights = context.rights();
        this.memberships = Roles.of(context.transaction()).memberships();
    }

    static Result execute(Statement.Access show, StatementContext context) {
        ShowGrants grants = new ShowGrants(context);
        if (show.action() instanceof AccessAction.GrantsOn on) {
            return grants.on(on);
        } else if (show.action() instanceof AccessAction.GrantsOf of) {
            String role = grants.role(of.role());
            return MEMBERSHIPS.result(grants.memberships.stream()
                    .filter(each -> each.role().equals(role))
                    .toList());
        }
        return grants.to((AccessAction.GrantsTo) show.action());
    }

    private Result on(AccessAction.GrantsOn show) {
        if (!show.on().container().isEmpty()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("SHOW GRANTS ON takes one object")
                    .at(show.on().position());
        }
        GrantTarget subject = GrantTarget.named(show.on(), context).get(0);
        return result(
                lines(subject)
                        .filter(line -> subject.object().isPresent()
                                || rights.seesAll()
                                || rights.active().contains(line.grant().role())),
                show.future());
    }

    private Result to(AccessAction.GrantsTo show) {
        if (show.grantee().filter(grantee -> !grantee.user()).isEmpty()) {
            if (show.future()) {
                throw ErrorCode.INVALID_STATEMENT.error("Only a role has future grants");
            }
            Holder user = Holder.user(show.grantee()
                    .map(grantee -> user(grantee.name()))
                    .orElse(context.session().actor().name()));
            return MEMBERSHIPS.result(memberships.stream()
                    .filter(each -> each.holder().equals(user))
                    .toList());
        }
        String role = role(show.grantee().get().name());
        Transaction transaction = context.transaction();
        Stream<Optional<CatalogObject<?>>> objects = Stream.concat(
                        Grants.of(transaction).idsGrantedTo(role).stream(),
                        transaction.objects().owners().idsOwnedBy(role).stream())
                .distinct()
                .map(transaction.objects()::byId)
                .filter(found -> found.filter(rights::sees).isPresent());
        Stream<Line> privileges = Stream.concat(Stream.of(Optional.<CatalogObject<?>>empty()), objects)
                .flatMap(object -> lines(new GrantTarget(object, Optional.empty(), context)));
        Stream<Line> roles = memberships.stream()
                .filter(each -> each.holder().equals(Holder.role(role)))
                .map(each -> new Line(
                        new Grant(Privilege.USAGE, role, Optional.empty(), false, each.grantedBy(), each.createdOn()),
                        "ROLE",
                        Optional.of(Name.of(each.role()))));
        return result(
                Stream.concat(privileges.filter(line -> line.grant().role().equals(role)), roles), show.future());
    }

    private String role(ObjectName name) {
        if (RoleStatements.stored(name, context).isPresent()) {
            GrantTarget.seen(Roles.KIND, name, context);
        }
        return name.name().last();
    }

    private String user(ObjectName name) {
        String user = context.qualify(User.KIND, name).last();
        return context.session().actor().isUser(user)
                ? user
                : GrantTarget.seen(User.KIND, name, context).name().last();
    }

    /** Ownership shows as a grant. */
    private static Stream<Line> lines(GrantTarget subject) {
        Stream<Grant> owner = subject.object().stream()
                .map(object -> new Grant(
                        Privilege.OWNERSHIP,
                        object.owner(),
                        Optional.empty(),
                        true,
                        object.owner(),
                        object.createdOn()));
        String type = subject.object()
                .map(object -> subject.type().map(ObjectKind::grantName).orElse(object.kind()))
                .orElse("ACCOUNT");
        return Stream.concat(owner, subject.grants().stream())
                .map(grant -> new Line(grant, type, subject.object().map(CatalogObject::name)));
    }

    private static Result result(Stream<Line> lines, boolean future) {
        return (future ? FUTURE : CURRENT)
                .result(lines.filter(line -> line.grant().future().isPresent() == future)
                        .sorted(Comparator.comparing(Line::type)
                                .thenComparing(line ->
                                        line.object().map(Name::toString).orElse(""))
                                .thenComparing(line -> line.grant().privilege().toString())
                                .thenComparing(line -> line.grant().role()))
                        .toList());
    }
}
