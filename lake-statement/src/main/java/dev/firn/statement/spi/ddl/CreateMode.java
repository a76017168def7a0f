package dev.firn.statement.spi.ddl;

/** What CREATE does when the name is taken. */
public enum CreateMode {
    FAIL,
    REPLACE,
    KEEP,
    ALTER
}
