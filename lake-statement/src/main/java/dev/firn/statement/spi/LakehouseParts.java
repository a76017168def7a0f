package dev.firn.statement.spi;

import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.session.TemporaryObjects;
import dev.firn.engine.spi.warehouse.Warehouse;

/** The parts of one lakehouse that every statement shares. */
public record LakehouseParts(Catalog catalog, Warehouse warehouse, Registry registry, TemporaryObjects temporaries) {}
