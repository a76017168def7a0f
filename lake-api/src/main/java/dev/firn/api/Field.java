package dev.firn.api;

/**
 * A named, typed column of a result, or a member of a structured type.
 *
 * @param name exactly as stored: upper case unless it was quoted
 * @param type the type of its values
 */
public record Field(String name, SqlType type) {}
