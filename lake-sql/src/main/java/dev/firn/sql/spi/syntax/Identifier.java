package dev.firn.sql.spi.syntax;

import dev.firn.api.Position;

/** One word of a name, already folded to upper case unless it was quoted. */
public record Identifier(String name, Position position) {}
