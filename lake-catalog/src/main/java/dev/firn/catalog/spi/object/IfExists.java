package dev.firn.catalog.spi.object;

/** What CREATE does when the name is taken. */
public enum IfExists {
    FAIL,
    REPLACE,
    SKIP
}
