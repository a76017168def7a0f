package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.grammar.SqlBaseVisitor;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.AccessAction;
import dev.firn.sql.spi.syntax.AccessAction.Grantee;
import dev.firn.sql.spi.syntax.AccessAction.On;
import dev.firn.sql.spi.syntax.AccessAction.Reach;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the statements about roles, grants and tokens. */
final class AccessReader extends SqlBaseVisitor<Statement> {
    private final ExpressionReader expressions;

    AccessReader(ExpressionReader expressions) {
        this.expressions = expressions;
    }

    @Override
    public Statement visitGrantRole(SqlParser.GrantRoleContext grant) {
        List<ObjectName> roles =
                grant.objectName().stream().map(expressions::objectName).toList();
        return new Statement.Access(
                TokenValues.upper(grant.start) + " ROLE",
                new AccessAction.Membership(roles, grantee(grant.grantee())),
                position(grant));
    }

    @Override
    public Statement visitGrantPrivileges(SqlParser.GrantPrivilegesContext grant) {
        return privileges(grant, grant.privileges(), grant.grantee(), grant.passOn != null, grant.ending);
    }

    @Override
    public Statement visitRevokePrivileges(SqlParser.RevokePrivilegesContext revoke) {
        return privileges(revoke, revoke.privileges(), revoke.grantee(), revoke.passOn != null, revoke.ending);
    }

    private Statement privileges(
            ParserRuleContext whole,
            SqlParser.PrivilegesContext what,
            SqlParser.GranteeContext to,
            boolean option,
            @Nullable Token ending) {
        Grantee grantee = grantee(to);
        if (grantee.user()) {
            throw ErrorCode.UNSUPPORTED
                    .error("Privileges of a user are not supported")
                    .at(position(to))
                    .withRemedy("Grant them to a role, and that to the user.");
        }
        List<Identifier> privileges = what.privilege().stream()
                .map(each -> new Identifier(DdlReader.words(each, each.getChildCount()), position(each)))
                .toList();
        return new Statement.Access(
                TokenValues.upper(whole.start),
                new AccessAction.Privileges(
                        privileges,
                        on(what.securable()),
                        grantee.name(),
                        option,
                        Optional.ofNullable(ending).map(TokenValues::upper)),
                position(whole));
    }

    private On on(SqlParser.SecurableContext on) {
        if (on.objectName() == null) {
            return new On(Reach.ACCOUNT, "ACCOUNT", Optional.empty(), "", position(on));
        }
        String words = on.showWord().stream()
                .map(word -> TokenValues.upper(word.start))
                .collect(Collectors.joining(" "));
        Optional<ObjectName> name = Optional.of(expressions.objectName(on.objectName()));
        return on.reach == null
                ? new On(Reach.ONE, words, name, "", position(on))
                : new On(
                        Reach.valueOf(TokenValues.upper(on.reach)),
                        words.replaceFirst("S$", ""),
                        name,
                        TokenValues.upper(on.container),
                        position(on));
    }

    private Grantee grantee(SqlParser.GranteeContext grantee) {
        return new Grantee(grantee.user != null, expressions.objectName(grantee.objectName()));
    }

    @Override
    public Statement visitShowGrants(SqlParser.ShowGrantsContext show) {
        AccessAction action;
        if (show.securable() != null) {
            action = new AccessAction.GrantsOn(on(show.securable()), false);
        } else if (show.objectName() != null) {
            action = new AccessAction.GrantsOf(expressions.objectName(show.objectName()));
        } else {
            action = new AccessAction.GrantsTo(
                    Optional.ofNullable(show.grantee()).map(this::grantee), false);
        }
        return new Statement.Access("SHOW GRANTS", action, position(show));
    }

    @Override
    public Statement visitShowFutureGrants(SqlParser.ShowFutureGrantsContext show) {
        AccessAction action = show.grantee() != null
                ? new AccessAction.GrantsTo(Optional.of(grantee(show.grantee())), true)
                : new AccessAction.GrantsOn(
                        new On(
                                Reach.ONE,
                                TokenValues.upper(show.container),
                                Optional.of(expressions.objectName(show.objectName())),
                                "",
                                position(show)),
                        true);
        return new Statement.Access("SHOW GRANTS", action, position(show));
    }

    @Override
    public Statement visitSecondaryRoles(SqlParser.SecondaryRolesContext use) {
        if (use.identifier().size() > 1
                || !use.identifier().stream().allMatch(word -> word.getText().equalsIgnoreCase("NONE"))) {
            throw ErrorCode.UNSUPPORTED
                    .error("A list of secondary roles is not supported")
                    .at(position(use))
                    .withRemedy("Write ALL or NONE.");
        }
        return new Statement.Access(
                "USE SECONDARY ROLES",
                new AccessAction.SecondaryRoles(use.identifier().isEmpty()),
                position(use));
    }

    @Override
    public Statement visitChangeToken(SqlParser.ChangeTokenContext alter) {
        return new Statement.Access(
                TokenValues.upper(alter.verb) + " TOKEN",
                new AccessAction.Tokens(
                        Optional.ofNullable(alter.objectName()).map(expressions::objectName),
                        Optional.of(TokenValues.identifier(alter.identifier())),
                        new OptionReader(expressions).list(alter.option())),
                position(alter));
    }

    @Override
    public Statement visitShowTokens(SqlParser.ShowTokensContext show) {
        return new Statement.Access(
                "SHOW TOKENS",
                new AccessAction.Tokens(
                        Optional.ofNullable(show.objectName()).map(expressions::objectName),
                        Optional.empty(),
                        List.of()),
                position(show));
    }
}
