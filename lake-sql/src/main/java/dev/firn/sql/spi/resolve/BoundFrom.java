package dev.firn.sql.spi.resolve;

import dev.firn.sql.spi.plan.Plan;

/** A bound FROM clause: its rows, and the names of their columns. */
public record BoundFrom(Plan plan, Scope scope) {}
