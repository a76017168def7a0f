package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import java.util.List;

/**
 * What EXECUTE IMMEDIATE runs.
 *
 * @param parameters the values after USING
 */
record ImmediateStatement(SqlText text, List<Expr.Constant> parameters) {
    /** The most statements of this kind that may stand inside each other, as one may well name itself. */
    private static final int MAX_DEPTH = 16;

    static void requireRoom(int depth) {
        if (depth == MAX_DEPTH) {
            throw ErrorCode.LIMIT_EXCEEDED.error("EXECUTE IMMEDIATE is nested more than " + depth + " levels deep");
        }
    }

    static ImmediateStatement evaluate(Statement.Immediate statement, StatementContext context) {
        if (!(value(statement.text(), context).value() instanceof String text)) {
            throw ErrorCode.TYPE_MISMATCH
                    .error("EXECUTE IMMEDIATE takes a string")
                    .at(statement.text().position());
        }
        return new ImmediateStatement(
                SqlText.of(text),
                statement.using().stream().map(node -> value(node, context)).toList());
    }

    /** A bare name is that of a session variable. */
    private static Expr.Constant value(Node node, StatementContext context) {
        Expr.Constant variable =
                node instanceof Node.ColumnName name && name.name().parts().size() == 1
                        ? context.session().variables().get(name.name().last())
                        : null;
        return variable == null ? context.binder().constant(node) : variable;
    }
}
