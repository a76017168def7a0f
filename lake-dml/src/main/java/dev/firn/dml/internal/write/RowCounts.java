package dev.firn.dml.internal.write;

import dev.firn.statement.spi.Result;
import java.util.Map;

/** The labels of the row of counts that DML returns. */
final class RowCounts {
    static final String INSERTED = "number of rows inserted";
    static final String UPDATED = "number of rows updated";
    static final String MULTI_JOINED = "number of multi-joined rows updated";
    static final String DELETED = "number of rows deleted";

    private RowCounts() {}

    static Result of(String label, long rows) {
        return Result.counts(Map.of(label, rows), rows);
    }
}
