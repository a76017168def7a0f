package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;

/** What CREATE does when the name is taken. */
public enum IfExists {
    FAIL,
    REPLACE,
    SKIP;

    /** Returns the choice that a statement's OR REPLACE and IF NOT EXISTS make. */
    public static IfExists of(boolean orReplace, boolean ifNotExists) {
        if (orReplace && ifNotExists) {
            throw ErrorCode.INVALID_STATEMENT.error("OR REPLACE and IF NOT EXISTS cannot be combined");
        }
        return orReplace ? REPLACE : ifNotExists ? SKIP : FAIL;
    }
}
