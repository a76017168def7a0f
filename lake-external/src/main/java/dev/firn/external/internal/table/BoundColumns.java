package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.table.ExternalTableDefinition.PartitionType;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.PlanEncoding;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The declared columns of an external table, bound as expressions over VALUE and the metadata columns. */
final class BoundColumns {
    static final Field VALUE = new Field("VALUE", SqlType.VARIANT);

    /** JSON text with the values that ADD PARTITION or the Hive folders gave a file. */
    static final Field PARTITION = new Field("METADATA$EXTERNAL_TABLE_PARTITION", SqlType.VARCHAR);

    private final Binder binder;
    private final Column value = Column.of(VALUE.name(), VALUE.type());
    private final List<Column> metadata = Stream.concat(RecordColumns.METADATA.stream(), Stream.of(PARTITION))
            .map(field -> Column.of(field.name(), field.type()))
            .toList();
    private final List<Column> declared = new ArrayList<>();
    private final Map<Column, Expr> meanings = new HashMap<>();

    private BoundColumns(Binder binder) {
        this.binder = binder;
    }

    /** Binds the stored columns of a table. */
    static BoundColumns of(Name table, List<VirtualColumn> columns, StatementContext context) {
        BoundColumns formulas =
                new BoundColumns(context.with(context.session().beside(table)).binder());
        columns.forEach(formulas::declare);
        return formulas;
    }

    void declare(VirtualColumn column) {
        declare(new Field(column.name(), column.type()), Parser.expression(column.expression()), Position.NONE);
    }

    /**
     * Adds a column as a statement writes it, and returns it as it is stored.
     *
     * @param hive whether it may leave out its expression, to stand for the folders of its name
     */
    VirtualColumn declare(ColumnDefinition column, boolean hive) {
        String name = column.name().name();
        Position position = column.name().position();
        if (hive && HiveFolders.isKey(column)) {
            VirtualColumn key = HiveFolders.column(
                    name, column.type().orElseThrow(), column.comment().orElse(""));
            declare(key);
            return key;
        }
        if (column.type().isEmpty()
                || column.virtual().isEmpty()
                || column.defaultValue().isPresent()) {
            throw invalid(name, "needs a type and an expression, and takes no default", position)
                    .withRemedy("Write, for instance, id INT AS (VALUE:id::INT).");
        }
        Fragment<Node> expression = column.virtual().get();
        declare(new Field(name, column.type().get()), expression.syntax(), position);
        try {
            Parser.expression(expression.text());
        } catch (FirnException e) {
            throw invalid(name, "cannot hold bind parameters or session variables", position)
                    .causedBy(e);
        }
        return new VirtualColumn(
                name, column.type().get(), expression.text(), column.comment().orElse(""));
    }

    /** The expression may read the columns before this one. */
    private void declare(Field field, Node expression, Position position) {
        Scope scope = Scope.of(Optional.empty(), columns(), 1 + declared.size());
        if (scope.find(Name.of(field.name())).isPresent()) {
            throw invalid(field.name(), "is there already", position);
        }
        Expr bound = binder.expression(expression, scope);
        if (!fits(bound.type(), field.type())) {
            throw ErrorCode.TYPE_MISMATCH
                    .error("The data type of virtual column " + Name.quote(field.name()) + ", " + field.type()
                            + ", does not match that of its expression, " + bound.type())
                    .at(position)
                    .withRemedy("End the expression in ::" + Spelling.type(field.type()) + ".");
        }
        Expr formula = binder.assign(bound, field, position);
        if (Exprs.hasSubquery(formula) || Exprs.determinism(formula) != Operation.Determinism.IMMUTABLE) {
            throw invalid(field.name(), "must have the same value whenever a record is read", position)
                    .withRemedy("Use no subquery, and nothing that depends on the clock, the session or chance.");
        }
        Column column = Column.of(field.name(), field.type().widened());
        meanings.put(column, Exprs.substitute(withoutPositions(formula), meanings));
        declared.add(column);
    }

    /** Lengths and precisions may differ, as may the kinds of number, of timestamp and of semi-structured value. */
    private static boolean fits(SqlType given, SqlType declared) {
        return given.kind() == declared.kind()
                || given.equals(SqlType.NULL)
                || Stream.<Predicate<SqlType>>of(SqlType::isNumeric, SqlType::isTimestamp, SqlType::isJson)
                        .anyMatch(family -> family.test(given) && family.test(declared));
    }

    /** An error in a formula surfaces in some later statement, in whose text its position would mean nothing. */
    private static Expr withoutPositions(Expr expr) {
        Expr changed = expr.withOperands(BoundColumns::withoutPositions);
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

    /** Spells out what one of the {@link #columns} means, for a digest that is stored. */
    String encoding(Column column) {
        return PlanEncoding.of(
                formula(column, value, metadata),
                Stream.concat(Stream.of(value), metadata.stream()).toList());
    }

    /**
     * Returns the formula of a partition column, or refuses one that needs more than its table's kind of partitioning gives.
     *
     * @param files columns that start as those of the {@link FileRegistry} do
     */
    Expr partition(String name, Optional<PartitionType> type, List<Column> files, Position position) {
        Column column = declared.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND
                        .error("Partition column " + Name.quote(name) + " is not a declared column")
                        .at(position));
        Map<Column, Expr> inputs = new LinkedHashMap<>();
        if (!type.equals(Optional.of(PartitionType.USER_SPECIFIED))) {
            inputs.put(
                    metadata.get(0),
                    ListingColumns.find(files, ListingColumns.NAME).reference());
        }
        if (type.isPresent()) {
            inputs.put(
                    metadata.get(metadata.size() - 1),
                    FileRegistry.values(files).reference());
        }
        Expr formula = Objects.requireNonNull(meanings.get(column));
        if (!inputs.keySet().containsAll(Exprs.columns(formula))) {
            String allowed = inputs.keySet().stream().map(Column::name).collect(Collectors.joining(" and "));
            throw invalid(name, "is a partition column, so it must follow from " + allowed + " alone", position);
        }
        return Exprs.substitute(formula, inputs);
    }

    static FirnException invalid(String column, String complaint, Position position) {
        return ErrorCode.INVALID_STATEMENT
                .error("Column " + Name.quote(column) + " " + complaint)
                .at(position);
    }
}
