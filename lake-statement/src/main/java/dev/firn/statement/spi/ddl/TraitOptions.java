package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.internal.catalog.IntegrationNames;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** Reads an object's lifetime and the parameters that it could inherit, from CREATE, SET and UNSET. */
public final class TraitOptions {
    /** The parameters of a table. Its volume is chosen once, when it is created. */
    public static final List<ObjectParameter> OF_TABLE = List.of(
            ObjectParameter.DATA_RETENTION_TIME_IN_DAYS,
            ObjectParameter.MAX_DATA_EXTENSION_TIME_IN_DAYS,
            ObjectParameter.CATALOG_SYNC);

    public static final List<ObjectParameter> OF_ACCOUNT = List.of(ObjectParameter.values());

    /** The parameters of a schema or a database. */
    public static final List<ObjectParameter> OF_CONTAINER = OF_ACCOUNT.stream()
            .filter(parameter -> parameter != ObjectParameter.MIN_TARGET_LAG_SECONDS)
            .toList();

    private TraitOptions() {}

    /** Returns the traits of a new object. */
    public static Traits read(
            Statement.Create create, Options options, List<ObjectParameter> allowed, StatementContext context) {
        if (lifetime(create) == Lifetime.TEMPORARY) {
            context.engine().temporaries().begin(context.session().id());
        }
        return set(Traits.PLAIN.withLifetime(lifetime(create)), options, allowed, context);
    }

    public static Lifetime lifetime(Statement.Create create) {
        return Lifetime.valueOf(create.lifetime().name());
    }

    /** Returns traits with the parameters that the options give. The caller reads the other options, and finishes. */
    public static Traits set(Traits traits, Options options, List<ObjectParameter> allowed, StatementContext context) {
        Traits changed = traits;
        for (ObjectParameter parameter : allowed) {
            Optional<String> value = switch (parameter) {
                case EXTERNAL_VOLUME ->
                    options.name(parameter.name())
                            .map(name -> context.require(Kinds.EXTERNAL_VOLUME, name)
                                    .name()
                                    .toString());
                case MIN_TARGET_LAG_SECONDS ->
                    options.integer(parameter.name(), 1, Integer.MAX_VALUE).map(String::valueOf);
                case CATALOG ->
                    options.name(parameter.name())
                            .map(name -> IntegrationNames.catalog(name, context).toString());
                case CATALOG_SYNC -> IntegrationNames.sync(options, context);
                case BASE_LOCATION_PREFIX -> options.text(parameter.name()).map(NewTable::checked);
                default ->
                    options.integer(parameter.name(), 0, Retention.MAX_DAYS).map(String::valueOf);
            };
            changed = value.isPresent() ? changed.with(parameter, value) : changed;
        }
        return changed;
    }

    /** Returns traits without a parameter, or fails if the name is not one of those allowed. */
    public static Traits unset(Traits traits, Identifier name, List<ObjectParameter> allowed) {
        List<String> names = allowed.stream().map(ObjectParameter::name).toList();
        if (!names.contains(name.name())) {
            throw ErrorCode.INVALID_OPTION
                    .error("Option " + name.name() + " cannot be unset here")
                    .at(name.position())
                    .withRemedy(Suggestions.didYouMean(name.name(), names));
        }
        return traits.with(ObjectParameter.valueOf(name.name()), Optional.empty());
    }

    /** Returns an object without its COMMENT or one of its parameters. */
    public static <T> CatalogObject<T> unset(CatalogObject<T> object, Identifier name, List<ObjectParameter> allowed) {
        return name.name().equals("COMMENT")
                ? object.withComment("")
                : object.withTraits(unset(object.traits(), name, allowed));
    }
}
