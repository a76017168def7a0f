package dev.firn.dynamic.internal.cost;

import java.time.Duration;

/** The estimates that a refresh went by, and why it took the way that it did, as history stores them. */
public record RefreshChoice(Duration incremental, Duration full, String reason) {}
