package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the parameters that an object could inherit, from CREATE, SET and UNSET. */
public final class ParameterOptions {
    private ParameterOptions() {}

    /** Returns traits with the parameters that the options give. The caller reads the other options, and finishes. */
    public static Traits set(Traits traits, Options options, List<ObjectParameter> allowed, StatementContext context) {
        return ParameterValues.set(traits, values(options, allowed), options::position, context);
    }

    /** Returns the values of the parameters that the options give, by their names. */
    static Map<String, String> values(Options options, List<ObjectParameter> allowed) {
        Map<String, String> values = new LinkedHashMap<>();
        for (ObjectParameter parameter : allowed) {
            String name = parameter.name();
            Optional<?> value = switch (parameter) {
                case EXTERNAL_VOLUME, CATALOG -> options.name(name).map(ObjectName::name);
                case CATALOG_SYNC ->
                    options.value(name).map(given -> nameOrEmpty(new Option(name, given, options.position(name))));
                case BASE_LOCATION_PREFIX -> options.text(name);
                case MIN_TARGET_LAG_SECONDS, DATA_RETENTION_TIME_IN_DAYS, MAX_DATA_EXTENSION_TIME_IN_DAYS ->
                    options.integer(name, ParameterValues.least(parameter), ParameterValues.most(parameter));
            };
            value.ifPresent(given -> values.put(name, given.toString()));
        }
        return values;
    }

    private static String nameOrEmpty(Option option) {
        return option.value().equals(new Option.Text(""))
                ? ""
                : new Options(List.of(option), option.position())
                        .name(option.name())
                        .orElseThrow()
                        .name()
                        .toString();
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
