package dev.firn.dml.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.api.spi.beans.ColumnNames;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.dml.TableSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the columns that a spec lists differ from those that a table has.
 *
 * @param added in the spec's order
 * @param unlisted the table's columns that the spec does not list
 * @param inOrder whether the spec lists the table's columns in their order, and the new ones after them
 */
record ColumnDiff(List<TableColumn> added, List<Change> changed, List<String> unlisted, boolean inOrder) {
    /** A column as it is, and as it is to be. */
    record Change(TableColumn from, TableColumn to) {}

    /** Compares a table's columns with {@code listed}, which has one for each of the spec's, in the same order. */
    static ColumnDiff of(List<TableColumn> existing, List<TableColumn> listed, TableSpec spec) {
        Map<String, TableColumn> unmatched = new LinkedHashMap<>();
        existing.forEach(column -> unmatched.put(column.name(), column));
        Set<String> listedNames = new HashSet<>();
        for (TableColumn column : listed) {
            if (!listedNames.add(column.name())) {
                throw ErrorCode.INVALID_STATEMENT.error("Column " + Name.quote(column.name()) + " is declared twice");
            }
        }

        List<TableColumn> added = new ArrayList<>();
        List<Change> changed = new ArrayList<>();
        List<String> order = new ArrayList<>();
        for (int i = 0; i < listed.size(); i++) {
            TableColumn wanted = listed.get(i);
            ColumnSpec given = spec.columns().get(i);
            boolean inferred = spec.isInferred(given);
            TableColumn old = unmatched.remove(
                    inferred && !unmatched.containsKey(wanted.name())
                            ? sameProperty(wanted.name(), unmatched.keySet(), listedNames)
                            : wanted.name());
            if (old == null) {
                // The rows so far have no value for a new property, be it a primitive.
                added.add(inferred ? TableColumn.of(wanted.name(), wanted.type()) : wanted);
            } else {
                TableColumn next = inferred ? fitted(old, wanted, spec) : declared(old, wanted, given, spec);
                if (!next.equals(old)) {
                    changed.add(new Change(old, next));
                }
            }
            order.add(old == null ? wanted.name() : old.name());
        }
        List<String> result = Stream.concat(existing.stream(), added.stream())
                .map(TableColumn::name)
                .filter(name -> !unmatched.containsKey(name))
                .toList();
        return new ColumnDiff(added, changed, List.copyOf(unmatched.keySet()), result.equals(order));
    }

    /** Returns the one column that rows of the class would be written to, as {@code "placedAt"} is for PLACED_AT. */
    private static String sameProperty(String name, Set<String> columns, Set<String> listed) {
        List<String> free =
                columns.stream().filter(column -> !listed.contains(column)).toList();
        List<Integer> matches = ColumnNames.matches(name, free);
        return matches.size() == 1 ? free.get(matches.get(0)) : name;
    }

    /** A Java class says nothing of lengths, defaults or comments, and little of NULL. */
    private static TableColumn fitted(TableColumn old, TableColumn wanted, TableSpec spec) {
        SqlType type = TypeChanges.merge(old.type(), wanted.type(), true, spec.dropUnlistedColumns());
        return old.withType(type);
    }

    private static TableColumn declared(TableColumn old, TableColumn wanted, ColumnSpec given, TableSpec spec) {
        // LIKE can give a table without the word ICEBERG a 32-bit column, which its own spec then lists.
        SqlType type = given.type().equals(Optional.of(old.type()))
                ? old.type()
                : TypeChanges.merge(old.type(), wanted.type(), false, spec.dropUnlistedColumns());
        return new TableColumn(old.name(), type, wanted.nullable(), wanted.defaultSql(), wanted.comment());
    }
}
