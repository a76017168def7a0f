package dev.firn.catalog.spi.staging;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;

/** The error for a commit that lost a race. */
public final class Conflicts {
    private Conflicts() {}

    /** Returns the error for a subject such as "Table ORDERS". */
    public static FirnException on(String subject) {
        return ErrorCode.CONFLICT
                .error(subject + " was changed by a concurrent commit")
                .withRemedy("Nothing was committed; run the transaction again.");
    }
}
