package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;

/**
 * {@code AT(kind => point)} or {@code BEFORE(kind => point)}.
 *
 * @param kind TIMESTAMP, OFFSET, STATEMENT, VERSION or whatever else was written
 */
public record Travel(boolean before, String kind, Node point, Position position) {}
