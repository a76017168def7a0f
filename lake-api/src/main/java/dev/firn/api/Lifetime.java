package dev.firn.api;

/** How long an object lives, and how much of its past may be kept. It is fixed when the object is created. */
public enum Lifetime {
    PERMANENT,
    /** Without Fail-safe, and with a day of Time Travel at most. */
    TRANSIENT,
    /** Transient, seen by one session alone, and dropped when that ends. */
    TEMPORARY
}
