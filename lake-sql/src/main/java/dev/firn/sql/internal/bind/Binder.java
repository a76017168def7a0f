package dev.firn.sql.internal.bind;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.syntax.Node;
import dev.firn.sql.internal.syntax.Query;
import dev.firn.sql.internal.syntax.TableReference;
import java.util.List;

/** Gives syntax its meaning: names become columns, calls become operations, and every conversion is spelled out. */
public final class Binder {
    public Binder(Resolver resolver) {}

    /** Binds a query. The names of the plan's output columns are the result's labels. */
    public Plan query(Query query) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /** Binds the tables of a FROM or USING clause; none give one row without columns. */
    public Source from(List<TableReference> tables) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /** Binds a scalar expression, which may hold subqueries but no aggregate or window function. */
    public Expr expression(Node node, Scope scope) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /** Binds a scalar expression as a BOOLEAN. */
    public Expr condition(Node node, Scope scope) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /** Evaluates an expression that reads no column. */
    public Expr.Constant constant(Node node) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /**
     * Converts a value for a column, as INSERT and UPDATE do: range and length are checked, NOT NULL is not. The result
     * has the column's type, {@linkplain SqlType#widened widened}. A constant stays a constant.
     */
    public Expr assign(Expr value, Field column, Position position) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }
}
