package dev.firn.statement.internal.session;

import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.spi.Suggestions;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.ShowFilter;
import dev.firn.statement.spi.session.SessionParameter;
import dev.firn.statement.spi.session.SessionState;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** ALTER SESSION, BEGIN, COMMIT, ROLLBACK, and SHOW PARAMETERS. */
public final class SessionStatements {

    private SessionStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Alter.class, SessionStatements::effect, SessionStatements::alter, "ALTER SESSION");
        for (Effect effect : List.of(Effect.BEGIN, Effect.COMMIT, Effect.ROLLBACK)) {
            registry.statement(Statement.Bare.class, effect, (statement, context) -> Result.done(), effect.name());
        }
        registry.statement(Statement.Show.class, READ, SessionStatements::showParameters, "SHOW PARAMETER");
    }

    /** Setting AUTOCOMMIT commits, whatever its value. */
    private static Effect effect(Statement.Alter alter) {
        String name = SessionParameter.AUTOCOMMIT.name();
        boolean commits = (alter.action() instanceof Alteration.Set set
                        && new Options(set.options(), alter.position())
                                .remaining()
                                .contains(name))
                || (alter.action() instanceof Alteration.Unset unset
                        && unset.names().stream().anyMatch(each -> each.name().equals(name)));
        return commits ? Effect.COMMIT : READ;
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        SessionState session = context.session();
        if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            for (String name : options.remaining()) {
                SessionParameter parameter = parameter(name, options.position(name));
                session.set(parameter, parameter.read(options).orElseThrow());
            }
        } else if (alter.action() instanceof Alteration.Unset unset) {
            for (Identifier name : unset.names()) {
                SessionParameter parameter = parameter(name.name(), name.position());
                session.set(parameter, parameter.initial());
            }
        } else {
            throw ErrorCode.SYNTAX_ERROR
                    .error("ALTER SESSION takes SET or UNSET")
                    .at(alter.position());
        }

        return Result.done();
    }

    private static SessionParameter parameter(String name, Position position) {
        List<String> names = Arrays.stream(SessionParameter.values())
                .map(SessionParameter::name)
                .toList();
        if (names.contains(name)) {
            return SessionParameter.valueOf(name);
        }
        // Snowflake has some two hundred, so a name that is near none of Firn's is most likely one of those.
        String suggestion = Suggestions.didYouMean(name, names);
        throw suggestion.isEmpty()
                ? ErrorCode.UNSUPPORTED
                        .error("Session parameter " + name + " is not supported")
                        .at(position)
                        .withRemedy("SHOW PARAMETERS lists those that are.")
                : ErrorCode.INVALID_OPTION
                        .error("Session parameter " + name + " is not known")
                        .at(position)
                        .withRemedy(suggestion);
    }

    private static Result showParameters(Statement.Show show, StatementContext context) {
        boolean inSession = show.scope()
                .map(scope -> scope.name().equals(Name.of("SESSION")))
                .orElse(true);
        if (show.startsWith().isPresent() || show.limit().isPresent() || show.history()) {
            throw ErrorCode.UNSUPPORTED
                    .error("SHOW PARAMETERS supports only LIKE and IN")
                    .at(show.position());
        } else if (!inSession || show.scopeKind().isPresent()) {
            return ParameterStatements.show(show, context);
        }
        Predicate<String> wanted = ShowFilter.like(show.like().orElse("%"), true);
        return new Listing<SessionParameter>()
                .text("key", SessionParameter::name)
                .text("value", context.session()::parameter)
                .text("default", SessionParameter::initial)
                .result(Arrays.stream(SessionParameter.values())
                        .filter(parameter -> wanted.test(parameter.name()))
                        .sorted(Comparator.comparing(SessionParameter::name))
                        .toList());
    }
}
