package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.external.internal.read.RecordColumns;
import dev.firn.sql.internal.bind.Binder;
import dev.firn.sql.internal.bind.Scope;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.syntax.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The declared columns of an external table, bound as expressions over VALUE and the metadata columns. */
final class Formulas {
    static final Field VALUE = new Field("VALUE", SqlType.VARIANT);

    private final Binder binder;
    private final Column value = Column.of(VALUE.name(), VALUE.type());
    private final List<Column> metadata = RecordColumns.METADATA.stream()
            .map(field -> Column.of(field.name(), field.type()))
            .toList();
    private final List<Column> declared = new ArrayList<>();
    private final Map<Column, Expr> meanings = new HashMap<>();

    Formulas(Binder binder) {
        this.binder = binder;
    }

    /** Adds a column, whose expression may read those before it. */
    void declare(Field field, Node expression, Position position) {
        Scope scope = Scope.of(Optional.empty(), columns(), 1 + declared.size());
        if (scope.find(Name.of(field.name())).isPresent()) {
            throw invalid(field.name(), "is there already", position);
        }
        Expr formula = binder.assign(binder.expression(expression, scope), field, position);
        if (Exprs.hasSubquery(formula) || Exprs.determinism(formula) != Operation.Determinism.IMMUTABLE) {
            throw invalid(field.name(), "must have the same value whenever a record is read", position)
                    .withRemedy("Use no subquery, and nothing that depends on the clock, the session or chance.");
        }
        Column column = Column.of(field.name(), field.type().widened());
        meanings.put(column, Exprs.substitute(withoutPositions(formula), meanings));
        declared.add(column);
    }

    /** An error in a formula surfaces in some later statement, in whose text its position would mean nothing. */
    private static Expr withoutPositions(Expr expr) {
        Expr changed = expr.withOperands(Formulas::withoutPositions);
        return changed instanceof Expr.Call call
                ? new Expr.Call(call.operation(), call.arguments(), call.type(), Position.NONE)
                : changed;
    }

    /** Returns VALUE, the declared columns, then the metadata columns. */
    List<Column> columns() {
        return Stream.of(List.of(value), declared, metadata)
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the formula of one of the {@link #columns}, over the columns given for VALUE and the metadata. */
    Expr formula(Column column, Column actualValue, List<Column> actualMetadata) {
        Map<Column, Expr> inputs = Exprs.mapping(metadata, actualMetadata);
        inputs.put(value, actualValue.reference());
        return Exprs.substitute(meanings.getOrDefault(column, column.reference()), inputs);
    }

    /** Returns the formula of a partition column over a column of file names, or refuses one that needs more. */
    Expr partition(String name, Column fileName, Position position) {
        Column column = declared.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND
                        .error("Partition column " + Name.quote(name) + " is not a declared column")
                        .at(position));
        Expr formula = Objects.requireNonNull(meanings.get(column));
        if (!Set.of(metadata.get(0)).containsAll(Exprs.columns(formula))) {
            throw invalid(name, "is a partition column, so it must follow from METADATA$FILENAME alone", position);
        }
        return Exprs.substitute(formula, Map.of(metadata.get(0), fileName.reference()));
    }

    static FirnException invalid(String column, String complaint, Position position) {
        return ErrorCode.INVALID_STATEMENT
                .error("Column " + Name.quote(column) + " " + complaint)
                .at(position);
    }
}
