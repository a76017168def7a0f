package dev.firn.statement.spi.ddl;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks the values of the parameters that an object could inherit, whether they come from SQL or from a spec. */
public final class ParameterValues {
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

    private ParameterValues() {}

    /** Returns the name of a catalog integration that the session may use, or of Firn's own catalog. */
    public static Name catalog(Name name, StatementContext context) {
        return name.equals(CatalogIntegration.OWN)
                ? CatalogIntegration.OWN
                : context.require(CatalogIntegration.KIND, name).name();
    }

    /** Returns traits with these parameters set. */
    static Traits set(
            Traits traits, Map<String, String> values, Function<String, Position> where, StatementContext context) {
        Traits changed = traits;
        for (Map.Entry<String, String> given : values.entrySet()) {
            ObjectParameter parameter = ObjectParameter.valueOf(given.getKey());
            try {
                changed = changed.with(parameter, Optional.of(checked(parameter, given.getValue(), context)));
            } catch (FirnException e) {
                throw e.at(where.apply(given.getKey()));
            }
        }
        return changed;
    }

    private static String checked(ObjectParameter parameter, String value, StatementContext context) {
        return switch (parameter) {
            case EXTERNAL_VOLUME ->
                context.require(Kinds.EXTERNAL_VOLUME, Name.parse(value)).name().toString();
            case CATALOG -> catalog(Name.parse(value), context).toString();
            // The empty string keeps an object from inheriting a catalog.
            case CATALOG_SYNC -> value.isEmpty() ? "" : syncTarget(Name.parse(value), context);
            case BASE_LOCATION_PREFIX -> NewTable.checked(value);
            case MIN_TARGET_LAG_SECONDS, DATA_RETENTION_TIME_IN_DAYS, MAX_DATA_EXTENSION_TIME_IN_DAYS -> {
                int number = Integer.parseInt(value);
                if (number < least(parameter) || number > most(parameter)) {
                    throw ErrorCode.INVALID_OPTION.error("Option " + parameter + " must be a whole number from "
                            + least(parameter) + " to " + most(parameter));
                }
                yield value;
            }
        };
    }

    static int least(ObjectParameter number) {
        return number == ObjectParameter.MIN_TARGET_LAG_SECONDS ? 1 : 0;
    }

    static int most(ObjectParameter number) {
        return number == ObjectParameter.MIN_TARGET_LAG_SECONDS ? Integer.MAX_VALUE : Retention.MAX_DAYS;
    }

    private static String syncTarget(Name name, StatementContext context) {
        CatalogObject<CatalogIntegration> integration =
                CatalogIntegration.withCatalog(context.require(CatalogIntegration.KIND, name));
        context.objects().requireUnchanged(integration);
        return integration.name().toString();
    }
}
