package dev.firn.statement.internal.session;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.ParameterOptions;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** ALTER ACCOUNT, and SHOW PARAMETERS for the account and its objects. */
public final class ParameterStatements {
    private ParameterStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Alter.class, Effect.DEFINE, ParameterStatements::alterAccount, "ALTER ACCOUNT");
    }

    private static Result alterAccount(Statement.Alter alter, StatementContext context) {
        Traits traits = context.objects().account();
        if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            traits = ParameterOptions.set(traits, options, ParameterValues.OF_ACCOUNT, context);
            options.unsupported(options.remaining().toArray(String[]::new));
        } else if (alter.action() instanceof Alteration.Unset unset) {
            for (Identifier name : unset.names()) {
                traits = ParameterOptions.unset(traits, name, ParameterValues.OF_ACCOUNT);
            }
        } else {
            throw AlterStatements.unsupported(alter);
        }
        context.objects().updateAccount(traits);
        return Result.done();
    }

    /** Lists the parameters of the account, database, schema or table after IN. */
    static Result show(Statement.Show show, StatementContext context) {
        CatalogObjects objects = context.objects();
        Optional<CatalogObject<?>> object = show.scopeKind().equals(Optional.of("TABLE"))
                ? Optional.of(ShowFilter.relation(show, context))
                : ShowFilter.scope(Kinds.TABLE, show, context)
                        .flatMap(name ->
                                objects.findAny(name.parts().size() == 1 ? Kinds.DATABASE : Kinds.SCHEMA, name));
        Function<ObjectParameter, InheritedParameter> inherited =
                parameter -> object.map(each -> InheritedParameter.of(parameter, each, objects))
                        .orElseGet(() -> InheritedParameter.ofAccount(parameter, objects));
        Predicate<String> wanted = ShowFilter.like(show.like().orElse("%"), true);
        boolean ofTable = show.scopeKind().equals(Optional.of("TABLE"));
        return new Listing<ObjectParameter>()
                .text("key", ObjectParameter::name)
                .text(
                        "value",
                        parameter -> parameter == ObjectParameter.DATA_RETENTION_TIME_IN_DAYS && object.isPresent()
                                ? Retention.of(object.get(), objects).timeTravelDays()
                                : inherited.apply(parameter).value())
                .text("default", ObjectParameter::initial)
                .text("level", parameter -> inherited.apply(parameter).level())
                .text("type", parameter -> parameter.isText() ? "STRING" : "NUMBER")
                .result((ofTable
                                ? ParameterValues.OF_TABLE
                                : object.isPresent() ? ParameterValues.OF_CONTAINER : ParameterValues.OF_ACCOUNT)
                        .stream()
                                .filter(parameter -> wanted.test(parameter.name()))
                                .sorted(Comparator.comparing(ObjectParameter::name))
                                .toList());
    }
}
