package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.load.ColumnConversions;
import dev.firn.external.internal.read.batch.NamedField;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.PlanEncoding;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The declared columns of an external table, bound as expressions over VALUE and the metadata columns. */
final class BoundColumns {
    static final Field VALUE = new Field("VALUE", SqlType.VARIANT);

    /** JSON text with the values that ADD PARTITION, the Hive folders or the template gave a file. */
    static final Field PARTITION = new Field("METADATA$EXTERNAL_TABLE_PARTITION", SqlType.VARCHAR);

    private final Binder binder;
    private final Column value = Column.of(VALUE);
    private final List<Column> metadata = Stream.concat(RecordColumns.METADATA.stream(), Stream.of(PARTITION))
            .map(Column::of)
            .toList();
    private final List<Column> declared = new ArrayList<>();
    private final Map<Column, Expr> meanings = new HashMap<>();

    private final Map<NamedField, Column> fields = new LinkedHashMap<>();

    private BoundColumns(Binder binder) {
        this.binder = binder;
    }

    /**
     * Binds columns. An expression may read the columns before it, and any that reads a field or the path.
     *
     * @param syntax parses an expression
     * @param positions where each column is declared, if the running statement declares it
     */
    static BoundColumns of(
            Name table,
            List<VirtualColumn> columns,
            FileFormat format,
            Function<String, Node> syntax,
            Function<String, Position> positions,
            StatementContext context) {
        BoundColumns bound =
                new BoundColumns(context.with(context.session().beside(table)).binder());
        bound.declare(columns, format, syntax, positions);
        return bound;
    }

    /** Binds the stored columns of a table. */
    static BoundColumns of(Name table, List<VirtualColumn> columns, FileFormat format, StatementContext context) {
        return of(table, columns, format, Parser::expression, name -> Position.NONE, context);
    }

    private void declare(
            List<VirtualColumn> columns,
            FileFormat format,
            Function<String, Node> syntax,
            Function<String, Position> positions) {
        Map<Boolean, List<VirtualColumn>> byPlain = columns.stream()
                .collect(Collectors.partitioningBy(column -> column.readsField() || HiveFolders.isKey(column)));
        for (VirtualColumn column : Stream.of(true, false)
                .flatMap(plain -> byPlain.getOrDefault(plain, List.of()).stream())
                .toList()) {
            Position position = positions.apply(column.name());
            Scope scope = Scope.of(Optional.empty(), columns(), 1 + declared.size());
            if (scope.find(Name.of(column.name())).isPresent()) {
                throw invalid(column.name(), "is there already", position);
            }
            Expr bound = column.readsField()
                    ? field(column, format, position)
                    : binder.expression(syntax.apply(column.expression()), scope);
            declare(new Field(column.name(), column.type()), bound, position);
            if (!position.equals(Position.NONE)) {
                requireStorable(column, position);
            }
        }
        List<String> order = columns.stream().map(VirtualColumn::name).toList();
        declared.sort(Comparator.comparing(column -> order.indexOf(column.name())));
    }

    /** Returns a field as the column's type, converted as COPY converts it. */
    private Expr field(VirtualColumn column, FileFormat format, Position position) {
        boolean counted = format instanceof FileFormat.Csv csv && !csv.parseHeader();
        Column raw = Column.of(column.name(), format instanceof FileFormat.Csv ? SqlType.VARCHAR : SqlType.VARIANT);
        fields.put(new NamedField(column.name(), counted ? fields.size() + 1 : 0), raw);
        return new ColumnConversions(format, false, binder, position)
                .convert(raw.reference(), TableColumn.of(column.name(), column.type()));
    }

    private static void requireStorable(VirtualColumn column, Position position) {
        try {
            Parser.expression(column.expression());
        } catch (FirnException e) {
            throw invalid(column.name(), "cannot hold bind parameters or session variables", position)
                    .causedBy(e);
        }
    }

    /** Returns the columns that a scan reads from each record: the whole of it, and the fields of the plain columns. */
    RecordColumns records() {
        return RecordColumns.of(List.of(RecordColumns.WHOLE)).withNamed(fields);
    }

    private void declare(Field field, Expr bound, Position position) {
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
    static boolean fits(SqlType given, SqlType declared) {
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

    /** Returns a text that changes whenever the meaning of one of the {@link #columns} does. Digests of it are stored. */
    String encoding(Column column) {
        Expr formula = formula(column, value, metadata);
        Map<NamedField, Column> read = new LinkedHashMap<>(fields);
        read.values().retainAll(Exprs.columns(formula));
        return PlanEncoding.of(
                        formula,
                        Stream.of(List.of(value), metadata, read.values())
                                .flatMap(Collection::stream)
                                .toList())
                + read.keySet().stream()
                        .map(field -> " " + Name.quote(field.name()) + " " + field.position())
                        .collect(Collectors.joining());
    }

    /** As the other, for the declared column with a name. */
    String encoding(String name) {
        return encoding(find(name).orElseThrow());
    }

    private Optional<Column> find(String name) {
        return declared.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /**
     * Returns the formula of a partition column, or refuses one that needs more than its table's kind of partitioning gives.
     *
     * @param files columns that start as those of the {@link FileRegistry} do
     */
    Expr partition(String name, ExternalTableDefinition table, List<Column> files, Position position) {
        Column column = find(name)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND
                        .error("Partition column " + Name.quote(name) + " is not a declared column")
                        .at(position));
        Map<Column, Expr> inputs = new LinkedHashMap<>();
        if (!table.is(PartitionType.USER_SPECIFIED)) {
            inputs.put(
                    metadata.get(0),
                    ListingColumns.find(files, ListingColumns.NAME).reference());
        }
        if (table.partitionType().isPresent() || table.pathTemplate().isPresent()) {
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
