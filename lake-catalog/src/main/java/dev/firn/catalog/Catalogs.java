package dev.firn.catalog;

import dev.firn.api.ObjectCollection;

/**
 * The catalog integrations of a lakehouse. A spec that is read back has the integration's secrets only for its owner. To
 * see all the tables of a catalog, link a database to it with {@code DatabaseSpec.linkedTo}.
 */
public interface Catalogs extends ObjectCollection<CatalogSpec, CatalogSpec> {}
