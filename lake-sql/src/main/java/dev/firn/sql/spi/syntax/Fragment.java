package dev.firn.sql.spi.syntax;

/** A piece of syntax with its text. Stored definitions keep the text, and parse it again when they are used. */
public record Fragment<T>(T syntax, String text) {}
