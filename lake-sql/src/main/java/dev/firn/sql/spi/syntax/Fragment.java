package dev.firn.sql.spi.syntax;

/**
 * A syntax tree together with its source text. Stored definitions keep the text, and parse it again when they are used.
 */
public record Fragment<T>(T syntax, String text) {}
