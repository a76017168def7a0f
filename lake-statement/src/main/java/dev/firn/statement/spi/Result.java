package dev.firn.statement.spi;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.api.spi.InMemoryRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What a statement returns. Its rows may stream from the context's workspace, which stays open until they are closed.
 *
 * @param updateCount what JDBC reports for a statement that is not a query
 */
public record Result(Rows rows, OptionalLong updateCount) {
    public static Result of(Rows rows) {
        return new Result(rows, OptionalLong.empty());
    }

    /** Returns the one row by which DDL answers. */
    public static Result status(String message) {
        List<Field> fields = List.of(new Field("status", SqlType.VARCHAR));
        return new Result(InMemoryRows.of(fields, List.of(new Row(fields, List.of(message)))), OptionalLong.of(0));
    }

    /** Returns the status of a statement that has nothing else to say. */
    public static Result done() {
        return status("Statement executed successfully.");
    }

    /** Returns the one row of counts by which DML answers, in the map's order. */
    public static Result counts(Map<String, Long> counts, long updateCount) {
        List<Field> fields = counts.keySet().stream()
                .map(label -> new Field(label, SqlType.BIGINT))
                .toList();
        Row row = new Row(fields, new ArrayList<>(counts.values()));
        return new Result(InMemoryRows.of(fields, List.of(row)), OptionalLong.of(updateCount));
    }
}
