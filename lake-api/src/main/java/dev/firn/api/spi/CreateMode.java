package dev.firn.api.spi;

/** What CREATE does when the name is taken. */
public enum CreateMode {
    FAIL,
    REPLACE,
    KEEP,
    ALTER
}
