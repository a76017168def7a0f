package dev.firn.statement.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.statement.spi.StatementContext;
import java.util.List;

/** RESULT_SCAN, which reads the result of an earlier statement of the session. */
final class ResultScan {
    private ResultScan() {}

    /** The argument is a query id, or a number as LAST_QUERY_ID takes one. */
    static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare("QUERY_ID");
        String given = arguments.syntax("QUERY_ID").isEmpty()
                ? "-1"
                : arguments.text("QUERY_ID").orElseThrow(ResultScan::none);
        String queryId = given.matches("-?\\d{1,9}") ? numbered(Integer.parseInt(given), context) : given;
        try (Rows rows = context.session().results().read(queryId)) {
            return context.workspace().load(rows.fields(), rows.iterator()).scan();
        }
    }

    private static String numbered(int number, StatementContext context) {
        List<String> ids = context.resolver().environment().queryIds();
        int index = number < 0 ? ids.size() + number : number - 1;
        if (index < 0 || index >= ids.size()) {
            throw none();
        }
        return ids.get(index);
    }

    private static FirnException none() {
        return ErrorCode.OBJECT_NOT_FOUND.error("RESULT_SCAN names no statement of this session");
    }
}
