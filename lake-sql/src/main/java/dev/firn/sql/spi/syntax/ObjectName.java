package dev.firn.sql.spi.syntax;

import dev.firn.api.Name;
import dev.firn.api.Position;

/** A possibly qualified name, and where it was written. */
public record ObjectName(Name name, Position position) {}
