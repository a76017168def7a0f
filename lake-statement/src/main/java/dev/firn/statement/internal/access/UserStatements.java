package dev.firn.statement.internal.access;

import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.sql.spi.syntax.AccessAction;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements on users and their tokens. */
final class UserStatements {
    private static final String ROLE = "DEFAULT_ROLE";
    private static final String SECONDARY = "DEFAULT_SECONDARY_ROLES";
    private static final int USUAL_DAYS = 15;
    private static final int MOST_DAYS = 365;

    private UserStatements() {}

    static void install(Registry registry) {
        ObjectType.of(
                        new UserService(),
                        SqlAdapter.ofOptions((options, context) -> read(User.NEW, options), UserStatements::write))
                .alter(UserStatements::alter)
                .show(UserStatements::show)
                .install(registry);
        registry.statement(Statement.Access.class, DEFINE, UserStatements::addToken, "ADD TOKEN");
        registry.statement(Statement.Access.class, DEFINE, UserStatements::removeToken, "REMOVE TOKEN");
        registry.statement(Statement.Access.class, READ, UserStatements::showTokens, "SHOW TOKENS");
    }

    private static void write(User user, DdlWriter ddl) {
        ddl.option(ROLE, user.defaultRole().map(Name::of))
                .option(SECONDARY, user.secondary() ? null : DdlWriter.sql("()"))
                .option("DISABLED", user.disabled() ? true : null);
    }

    private static User read(User old, Options options) {
        options.unsupported(
                "PASSWORD",
                "MUST_CHANGE_PASSWORD",
                "RSA_PUBLIC_KEY",
                "LOGIN_NAME",
                "DISPLAY_NAME",
                "FIRST_NAME",
                "LAST_NAME",
                "EMAIL",
                "TYPE",
                "DEFAULT_WAREHOUSE",
                "DEFAULT_NAMESPACE",
                "NETWORK_POLICY");
        Optional<List<String>> secondary = options.texts(SECONDARY);
        if (!secondary.orElse(List.of()).stream().allMatch("ALL"::equalsIgnoreCase)) {
            throw options.invalid(SECONDARY, "must be ('ALL') or ()");
        }
        return new User(
                options.name(ROLE).map(role -> role.name().last()).or(old::defaultRole),
                secondary.map(roles -> !roles.isEmpty()).orElse(old.secondary()),
                options.flag("DISABLED").orElse(old.disabled()),
                old.tokens());
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return AlterStatements.alter(User.KIND, alter, context, user -> {
            Options options = AlterStatements.requireSet(alter);
            context.objects()
                    .update(AlterStatements.set(user, options, List.of(), context)
                            .withDefinition(read(user.definition(), options)));
            options.finish();
        });
    }

    private static Result show(Statement.Show show, StatementContext context) {
        return ShowFilter.<User>listing()
                .text("comment", CatalogObject::comment)
                .text("disabled", user -> user.definition().disabled())
                .text("default_role", user -> user.definition().defaultRole())
                .text("default_secondary_roles", user -> user.definition().secondary() ? "[\"ALL\"]" : "[]")
                .text("owner", CatalogObject::owner)
                .column(
                        "has_pat",
                        SqlType.BOOLEAN,
                        user -> !user.definition().tokens().isEmpty())
                .result(ShowFilter.objects(User.KIND, show, context));
    }

    /** A user's tokens are for that user and for the user's owner to manage. */
    private static CatalogObject<User> holder(Statement.Access statement, StatementContext context) {
        Actor actor = context.session().actor();
        ObjectName name = ((AccessAction.Tokens) statement.action())
                .user()
                .orElse(new ObjectName(Name.of(actor.name()), statement.position()));
        return context.objects()
                .find(User.KIND, context.qualify(User.KIND, name))
                .filter(user -> actor.source() == Actor.Source.USER
                        && actor.isUser(user.name().last())
                        && context.rights().sees(user)
                        && !user.definition().disabled())
                .orElseGet(() -> context.require(User.KIND, name, Privilege.OWNERSHIP));
    }

    private static Result addToken(Statement.Access add, StatementContext context) {
        CatalogObject<User> user = holder(add, context);
        AccessAction.Tokens action = (AccessAction.Tokens) add.action();
        Identifier name = action.token().orElseThrow();
        Options options = new Options(action.options(), add.position());
        Optional<String> role = options.name("ROLE_RESTRICTION").map(each -> RoleStatements.existing(each, context));
        int days = options.integer("DAYS_TO_EXPIRY", 1, MOST_DAYS).orElse(USUAL_DAYS);
        String comment = options.text("COMMENT").orElse("");
        options.finish();
        List<User.Token> tokens = new ArrayList<>(user.definition().tokens());
        if (tokens.stream().anyMatch(token -> token.name().equals(name.name()))) {
            throw ErrorCode.OBJECT_EXISTS
                    .error(user.title() + " already has a token " + name.name())
                    .at(name.position());
        } else if (!Roles.of(context.transaction())
                .below(List.of(Roles.Holder.user(user.name().last())))
                .containsAll(role.stream().toList())) {
            throw options.invalid("ROLE_RESTRICTION", "must be a role that the user holds");
        }
        String secret = User.newSecret(user);
        tokens.add(new User.Token(
                name.name(),
                User.hash(secret),
                role,
                context.now(),
                context.now().plus(Duration.ofDays(days)),
                comment));
        context.objects().update(user.withDefinition(user.definition().withTokens(tokens)));
        return new Listing<String>()
                .text("token_name", text -> name.name())
                .text("token_secret", text -> text)
                .result(List.of(secret));
    }

    private static Result removeToken(Statement.Access remove, StatementContext context) {
        CatalogObject<User> user = holder(remove, context);
        AccessAction.Tokens action = (AccessAction.Tokens) remove.action();
        new Options(action.options(), remove.position()).finish();
        Identifier name = action.token().orElseThrow();
        List<User.Token> tokens = new ArrayList<>(user.definition().tokens());
        if (!tokens.removeIf(token -> token.name().equals(name.name()))) {
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error(user.title() + " has no token " + name.name())
                    .at(name.position());
        }
        context.objects().update(user.withDefinition(user.definition().withTokens(tokens)));
        return Result.done();
    }

    private static Result showTokens(Statement.Access show, StatementContext context) {
        CatalogObject<User> user = holder(show, context);
        return new Listing<User.Token>()
                .text("name", User.Token::name)
                .text("user_name", token -> user.name().last())
                .text("role_restriction", User.Token::role)
                .instant("expires_at", User.Token::expiresAt)
                .text(
                        "status",
                        token -> !context.now().isBefore(token.expiresAt())
                                ? "EXPIRED"
                                : user.definition().disabled() ? "DISABLED" : "ACTIVE")
                .text("comment", User.Token::comment)
                .instant("created_on", User.Token::createdOn)
                .result(user.definition().tokens());
    }
}
