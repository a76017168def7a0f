package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** Checks and computes the DEFAULT of a column. */
final class ColumnDefaults {
    private ColumnDefaults() {}

    /** Returns the value as the column would take it now. Computing it once finds a value that does not convert. */
    static Optional<Object> value(Fragment<Node> written, Field column, StatementContext context) {
        Expr value = bind(written, column, context);
        if (column.type().kind() == SqlType.Kind.TIMESTAMP_TZ) {
            value = Functions.cast(value, SqlType.TIMESTAMP_LTZ);
        }
        Plan row = Plans.extend(Plans.ONE_ROW, List.of(Assignment.of(column.name(), value)));
        return Optional.ofNullable(
                context.workspace().query(row).toList().get(0).get(0));
    }

    /** As {@link #value}, for a column that is added to rows that exist, which must all get the same value. */
    static Optional<Object> constant(Fragment<Node> written, Field column, StatementContext context) {
        if (!isConstant(written, context)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The default of an added column must be a constant")
                    .at(written.syntax().position());
        }
        return value(written, column, context);
    }

    /** Gives each constant default that lacks one its {@code write-default}, on format 3, and returns the table then. */
    static IcebergTable publish(IcebergTable table, StatementContext context) {
        SchemaDraft draft = new SchemaDraft(table.metadata());
        List<TableColumn> columns = table.columns();
        boolean changed = false;
        for (int i = 0; i < columns.size(); i++) {
            Optional<Object> value =
                    draft.lacksWriteDefault(i) ? writeDefault(columns.get(i), context) : Optional.empty();
            if (value.isPresent()) {
                draft.writeDefault(i, value.get());
                changed = true;
            }
        }
        return changed ? context.transaction().tables().change(table, draft) : table;
    }

    /** Iceberg's metadata has no spelling for a number that is not finite. */
    private static Optional<Object> writeDefault(TableColumn column, StatementContext context) {
        return column.defaultSql()
                .map(sql -> new Fragment<>(Parser.expression(sql), sql))
                .filter(written -> isConstant(written, context))
                .flatMap(written -> value(written, new Field(column.name(), column.type()), context))
                .filter(value -> !(value instanceof Double number) || Double.isFinite(number))
                .map(value -> IcebergValues.initial(value, column.type()));
    }

    private static boolean isConstant(Fragment<Node> written, StatementContext context) {
        Expr value = context.binder().expression(written.syntax(), Scope.EMPTY);
        return !Exprs.hasSubquery(value) && Exprs.determinism(value) == Operation.Determinism.IMMUTABLE;
    }

    private static Expr bind(Fragment<Node> written, Field column, StatementContext context) {
        Node node = written.syntax();
        Expr converted =
                context.binder().assign(context.binder().expression(node, Scope.EMPTY), column, node.position());
        try {
            Parser.expression(written.text());
        } catch (FirnException e) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A default cannot hold a parameter or a session variable")
                    .at(node.position())
                    .causedBy(e);
        }
        return converted;
    }
}
