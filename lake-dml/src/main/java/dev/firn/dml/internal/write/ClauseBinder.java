package dev.firn.dml.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds the VALUES, SET and ALL BY NAME clauses of DML to whole rows of the table that it changes. */
final class ClauseBinder {
    private final TargetTable target;
    private final List<TableColumn> columns;
    private final Binder binder;

    ClauseBinder(TargetTable target, StatementContext context) {
        this.target = target;
        this.columns = target.table().columns();
        this.binder = context.binder();
    }

    /** Returns the scope in which the table's columns go by its alias, or else by its name. */
    Scope scope(Optional<Identifier> alias) {
        Name name =
                alias.map(each -> Name.of(each.name())).orElse(target.table().name());
        return Scope.of(Optional.of(name), target.values(), columns.size());
    }

    /** Returns a new row's values, given those of the columns with these ordinals. */
    List<Expr> inserted(List<Integer> ordinals, List<Node> given, Scope scope, Position position) {
        target.checkCount(
                ordinals,
                given.size(),
                given.isEmpty() ? position : given.get(0).position());
        List<Expr> row = new ArrayList<>();
        for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
            int index = ordinals.indexOf(ordinal);
            row.add(index < 0 ? target.defaultOf(ordinal, position) : bind(given.get(index), ordinal, scope));
        }
        return row;
    }

    /** Returns a row's values after a SET clause. */
    List<Expr> updated(List<Statement.Setting> settings, Optional<Identifier> alias, Scope scope) {
        List<Integer> ordinals = target.ordinals(
                settings.stream().map(each -> setColumn(each.column(), alias)).toList());
        List<Expr> row =
                new ArrayList<>(target.values().stream().map(Column::reference).toList());
        for (int i = 0; i < settings.size(); i++) {
            row.set(ordinals.get(i), bind(settings.get(i).value(), ordinals.get(i), scope));
        }
        return row;
    }

    /** The column may be qualified by the table's alias or by its name. */
    private Identifier setColumn(Node.ColumnName column, Optional<Identifier> alias) {
        Name name = column.name();
        if (name.parts().size() > 1
                && scope(alias).find(name).isEmpty()
                && scope(Optional.empty()).find(name).isEmpty()) {
            throw ErrorCode.COLUMN_NOT_FOUND
                    .error(name + " is not a column of " + target.table().name())
                    .at(column.position());
        }
        return new Identifier(name.last(), column.position());
    }

    /** Returns a row's values, each taken from the column of the same name; both sides have the same names. */
    List<Expr> byName(Scope other, Position position) {
        List<Scope.Entry> given = other.visible();
        List<Integer> ordinals = target.ordinals(given.stream()
                .map(entry -> new Identifier(entry.name(), position))
                .toList());
        List<Expr> row = new ArrayList<>();
        for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
            int index = ordinals.indexOf(ordinal);
            if (index < 0) {
                throw ErrorCode.COLUMN_NOT_FOUND
                        .error("ALL BY NAME needs a source column named "
                                + Name.quote(columns.get(ordinal).name()))
                        .at(position);
            }
            row.add(target.assign(given.get(index).column().reference(), ordinal, position));
        }
        return row;
    }

    private Expr bind(Node value, int ordinal, Scope scope) {
        return value instanceof Node.Default
                ? target.defaultOf(ordinal, value.position())
                : target.assign(binder.expression(value, scope), ordinal, value.position());
    }
}
