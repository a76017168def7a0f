package dev.firn.sql.internal.function;

/** One call of a function, as its definition sees it. */
public final class Invocation {}
