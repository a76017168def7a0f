package dev.firn.statement.internal.catalog;

import dev.firn.catalog.CatalogSpec;
import dev.firn.catalog.Catalogs;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The catalog integrations as one session reaches them. */
final class SessionCatalogs extends SessionObjects.OfSpecs<CatalogIntegration, CatalogSpec> implements Catalogs {
    SessionCatalogs(StatementRunner runner) {
        super(new CatalogService(), runner);
    }
}
