package dev.firn.sql.internal.bind;

import dev.firn.sql.spi.plan.Plan;

/** A bound FROM clause: its rows, and the names of their columns. */
public record Source(Plan plan, Scope scope) {}
