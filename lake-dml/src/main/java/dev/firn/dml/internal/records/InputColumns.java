package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Suggestions;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.Upsert;
import dev.firn.dml.internal.records.RecordFormat.InputField;
import dev.firn.dml.spi.table.EvolvingTable;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the fields of one write's records to the table's columns, and notes how the table must evolve to hold them.
 *
 * @param <T> the type of the records
 */
final class InputColumns<T> {
    private final RecordFormat<T> format;
    private final IcebergTable table;
    private final Optional<Upsert> upsert;
    private final Optional<EvolvingTable> evolution;
    private final List<Binding<T>> bindings = new ArrayList<>();
    private final Set<String> known = new HashSet<>();
    private final List<String> added = new ArrayList<>();
    private final Set<Integer> missing = new HashSet<>();
    private Optional<InputField<T>> deleteFlag = Optional.empty();

    /**
     * A field and its column.
     *
     * @param ordinal of the column in the table once it has evolved
     */
    record Binding<T>(
            InputField<T> field, int ordinal, TableColumn column, Function<Object, @Nullable Object> converter) {}

    InputColumns(RecordFormat<T> format, IcebergTable table, Optional<Upsert> upsert) {
        this.format = format;
        this.table = table;
        this.upsert = upsert;
        this.evolution = EvolvingTable.of(table);
    }

    List<Binding<T>> bindings() {
        return List.copyOf(bindings);
    }

    Optional<InputField<T>> deleteFlag() {
        return deleteFlag;
    }

    /** Returns the ordinals of an upsert's key. */
    List<Integer> key() {
        return upsert.stream()
                .flatMap(how -> how.key().stream())
                .map(name -> find(name).orElseThrow(() -> notAColumn("The key", name)))
                .toList();
    }

    /** Returns the ordinal of the column that orders an upsert's changes. */
    Optional<Integer> ordering() {
        return upsert.flatMap(Upsert::ordering)
                .map(name -> find(name).orElseThrow(() -> notAColumn("The ordering field", name)));
    }

    /** Binds the first record's fields, and checks that it has those that an upsert names. */
    void bindFirst(T record) {
        List<InputField<T>> fields = format.fields(record);
        List<String> names = fields.stream().map(InputField::name).toList();
        upsert.ifPresent(how -> {
            List<String> needed = new ArrayList<>(how.key());
            how.ordering().ifPresent(needed::add);
            how.deleteFlag().filter(flag -> !format.isSparse()).ifPresent(needed::add);
            for (String name : needed) {
                if (ColumnNames.matches(name, names).isEmpty()) {
                    throw ErrorCode.COLUMN_NOT_FOUND
                            .error("The records have no field " + name)
                            .withRemedy(Suggestions.didYouMean(name, names));
                }
            }
        });
        fields.forEach(this::bind);
    }

    /** Binds the fields of a later record of a sparse format, and tells whether that made any new binding. */
    boolean bindNew(T record) {
        if (format.hasOnly(record, known)) {
            return false;
        }
        int before = bindings.size();
        format.fields(record).stream()
                .filter(field -> !known.contains(field.name()))
                .forEach(this::bind);
        return bindings.size() > before;
    }

    private void bind(InputField<T> field) {
        Optional<Integer> ordinal = find(field.name());
        boolean isFlag = upsert.flatMap(Upsert::deleteFlag)
                .filter(flag ->
                        !ColumnNames.matches(flag, List.of(field.name())).isEmpty())
                .isPresent();
        if (isFlag) {
            if (deleteFlag.isPresent()) {
                throw ErrorCode.AMBIGUOUS_NAME.error("The records have two fields for the delete flag " + field.name());
            }
            deleteFlag = Optional.of(field);
        }
        if (ordinal.isPresent()) {
            add(field, ordinal.get(), table.columns().get(ordinal.get()));
        } else if (!isFlag && !addColumn(field)) {
            return;
        }
        known.add(field.name());
    }

    /** Returns false for a field that has had only NULLs. As in COPY, it waits for a value to give it a type. */
    private boolean addColumn(InputField<T> field) {
        EvolvingTable evolving = evolution.orElseThrow(() -> notAColumn("The records' field", field.name())
                .withRemedy("Add the column, or set ENABLE_SCHEMA_EVOLUTION = TRUE on the table."));
        TableColumn column;
        try {
            column = TableColumn.of(ColumnNames.of(field.name()), field.type().get());
        } catch (FirnException e) {
            throw e.in("field " + field.name());
        }
        if (column.type().equals(SqlType.NULL)) {
            return false;
        } else if (!ColumnNames.matches(field.name(), added).isEmpty()) {
            throw twoFields(column);
        }
        evolving.add(column.name(), column.type());
        add(field, table.columns().size() + added.size(), column);
        added.add(column.name());
        return true;
    }

    private void add(InputField<T> field, int ordinal, TableColumn column) {
        if (bindings.stream().anyMatch(other -> other.ordinal() == ordinal)) {
            throw twoFields(column);
        }
        bindings.add(new Binding<>(field, ordinal, column, format.converter(column.type())));
    }

    private static FirnException twoFields(TableColumn column) {
        return ErrorCode.AMBIGUOUS_NAME.error("The records have two fields for column " + Name.quote(column.name()));
    }

    private Optional<Integer> find(String field) {
        List<Integer> found = format.columns(field, table);
        if (found.size() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME
                    .error("The field " + field + " matches the columns "
                            + found.stream()
                                    .map(i -> Name.quote(table.columns().get(i).name()))
                                    .collect(Collectors.joining(" and "))
                            + " of " + table.name())
                    .withRemedy("Rename one of them, or write maps, whose keys can be the exact names.");
        }
        return found.stream().findFirst();
    }

    private FirnException notAColumn(String role, String name) {
        return StoredNames.notAColumn(table, name, role);
    }

    /**
     * Notes that a new row has no value for a column, and tells whether it may: the column is nullable, has a default, or
     * loses NOT NULL by evolution.
     */
    boolean allowMissing(int ordinal, TableColumn column) {
        if (column.nullable() || column.defaultSql().isPresent()) {
            return true;
        } else if (missing.add(ordinal)) {
            evolution.ifPresent(evolving -> evolving.allowMissing(ordinal));
        }
        return evolution.isPresent();
    }

    /** Returns a column that has no field so far and that a new row cannot do without, if there is one. */
    Optional<TableColumn> lackedColumn() {
        return IntStream.range(0, table.columns().size())
                .filter(ordinal -> bindings.stream().noneMatch(binding -> binding.ordinal() == ordinal))
                .filter(ordinal -> !allowMissing(ordinal, table.columns().get(ordinal)))
                .mapToObj(table.columns()::get)
                .findFirst();
    }

    /** Stages the table's evolution, and tells whether it changed. */
    boolean evolve(StatementContext context) {
        return evolution.isPresent() && evolution.get().stage(context);
    }
}
