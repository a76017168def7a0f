package dev.firn.dml.internal.table;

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
import dev.firn.sql.spi.syntax.Node;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks and computes the DEFAULT of a column. */
final class ColumnDefaults {
    /** Matches quoted text as group 1, a word as group 2, and otherwise what has no meaning. */
    private static final Pattern LAYOUT = Pattern.compile(
            "('(?:[^'\\\\]++|\\\\.)*+'|\"[^\"]*+\"|\\$\\$.*?\\$\\$)|(\\w++)|\\s++|\\(\\s*+\\)", Pattern.DOTALL);

    private ColumnDefaults() {}

    /** Returns the value as the column would take it now. Computing it once finds a value that does not convert. */
    static Optional<Object> value(Node written, TableColumn column, StatementContext context) {
        Expr value = bind(written, column, context);
        if (column.type().kind() == SqlType.Kind.TIMESTAMP_TZ) {
            value = Functions.cast(value, SqlType.TIMESTAMP_LTZ);
        }
        Plan row = Plans.oneRow(Assignment.of(column.name(), value));
        return Optional.ofNullable(
                context.workspace().query(row).toList().get(0).get(0));
    }

    /** As {@link #value}, for a column that is added to rows that exist, which must all get the same value. */
    static Optional<Object> constant(Node written, TableColumn column, StatementContext context) {
        if (!isConstant(written, context)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The default of an added column must be a constant")
                    .at(written.position());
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
                .map(Parser::expression)
                .filter(written -> isConstant(written, context))
                .flatMap(written -> value(written, column, context))
                .filter(value -> !(value instanceof Double number) || Double.isFinite(number))
                .map(value -> IcebergValues.initial(value, column.type()));
    }

    /** Tells whether a stored default means what another does: they are laid out differently, or are the same constant. */
    static boolean isSame(String stored, String sql, Node written, TableColumn column, StatementContext context) {
        if (withoutLayout(stored).equals(withoutLayout(sql))) {
            return true;
        }
        Node old = Parser.expression(stored);
        return isConstant(old, context)
                && isConstant(written, context)
                && Objects.deepEquals(
                        value(old, column, context).orElse(null),
                        value(written, column, context).orElse(null));
    }

    /** Returns SQL in upper case and without blanks or empty parentheses, except inside quotes. */
    static String withoutLayout(String sql) {
        return LAYOUT.matcher(sql)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) != null
                                ? match.group(1)
                                : match.group(2) != null ? match.group(2).toUpperCase(Locale.ROOT) : ""));
    }

    private static boolean isConstant(Node written, StatementContext context) {
        Expr value = context.binder().expression(written, Scope.EMPTY);
        return !Exprs.hasSubquery(value) && Exprs.determinism(value) == Operation.Determinism.IMMUTABLE;
    }

    private static Expr bind(Node node, TableColumn column, StatementContext context) {
        Expr converted = context.binder()
                .assign(
                        context.binder().expression(node, Scope.EMPTY),
                        new Field(column.name(), column.type()),
                        node.position());
        try {
            column.defaultSql().ifPresent(Parser::expression);
        } catch (FirnException e) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A default cannot hold a parameter or a session variable")
                    .at(node.position())
                    .causedBy(e);
        }
        return converted;
    }
}
