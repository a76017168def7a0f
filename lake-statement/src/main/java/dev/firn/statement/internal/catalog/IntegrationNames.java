package dev.firn.statement.internal.catalog;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** Reads the options that name a catalog integration. */
public final class IntegrationNames {
    private static final String SYNC = "CATALOG_SYNC";

    private IntegrationNames() {}

    /** Returns the name of an integration that exists, or of Firn's own catalog. */
    public static Name catalog(ObjectName name, StatementContext context) {
        return name.name().equals(CatalogIntegration.OWN)
                ? CatalogIntegration.OWN
                : context.require(CatalogIntegration.KIND, name).name();
    }

    /** Returns the value of CATALOG_SYNC. The empty string keeps an object from inheriting one. */
    public static Optional<String> sync(Options options, StatementContext context) {
        return options.value(SYNC).map(value -> {
            if (value.equals(new Option.Text(""))) {
                return "";
            }
            Position position = options.position(SYNC);
            ObjectName name = new Options(List.of(new Option(SYNC, value, position)), position)
                    .name(SYNC)
                    .orElseThrow();
            CatalogObject<CatalogIntegration> integration =
                    CatalogIntegration.withCatalog(context.require(CatalogIntegration.KIND, name));
            context.objects().requireUnchanged(integration);
            return integration.name().toString();
        });
    }
}
