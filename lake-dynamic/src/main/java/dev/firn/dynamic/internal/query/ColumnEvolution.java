package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.sql.spi.plan.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evolves a dynamic table's schema to the columns that its query now gives. A column that keeps its name keeps its
 * field id, unless Iceberg cannot read the old values as the new type. The change must commit with the rows for those
 * columns.
 */
public final class ColumnEvolution {
    private final IcebergTable table;
    private final boolean keepsRows;
    private final SchemaDraft draft;

    private ColumnEvolution(IcebergTable table, boolean keepsRows) {
        this.table = table;
        this.keepsRows = keepsRows;
        this.draft = new SchemaDraft(table.metadata());
    }

    /**
     * Returns the change after which a table has these columns; nothing if it has them now.
     *
     * @param keepsRows whether some rows are frozen, so that values which are lost would not be computed again
     */
    public static Optional<SchemaDraft> change(IcebergTable table, List<TableColumn> wanted, boolean keepsRows) {
        SchemaDraft draft = new ColumnEvolution(table, keepsRows)
                .draft(wanted.stream().map(column -> asStored(column, table)).toList());
        return draft.columns().equals(table.columns()) ? Optional.empty() : Optional.of(draft);
    }

    private static TableColumn asStored(TableColumn column, IcebergTable table) {
        List<TableColumn> columns =
                new SchemaDraft(table.metadata()).add(column, Optional.empty()).columns();
        return columns.get(columns.size() - 1);
    }

    /** Returns the columns for a query that gives other ones than it did, as {@code SELECT *} does when its source changes. */
    public static List<TableColumn> following(
            DynamicTableDefinition.StoredQuery query, List<Field> shape, List<Column> output, IcebergTable table) {
        List<TableColumn> old = table.columns();
        if (query.listed() && !names(shape).equals(names(query.columns()))) {
            throw ErrorCode.INVALID_STATE
                    .error("The query of " + table.name() + " no longer gives the columns that the table lists")
                    .on(table.name())
                    .withRemedy("Run CREATE OR ALTER with the new list.");
        }
        List<TableColumn> columns = new ArrayList<>();
        for (Column column : output) {
            Field field = shape.get(columns.size());
            int before =
                    query.listed() ? columns.size() : names(query.columns()).indexOf(field.name());
            if (before < 0) {
                columns.add(TableColumn.of(column.name(), column.type()));
            } else {
                TableColumn kept = old.get(before);
                SqlType was = query.columns().get(before).type();
                boolean follows = !was.equals(field.type()) && (!query.listed() || was.equals(kept.type()));
                columns.add(
                        follows
                                ? new TableColumn(
                                        kept.name(), column.type(), kept.nullable(), Optional.empty(), kept.comment())
                                : kept);
            }
        }
        return columns;
    }

    private static List<String> names(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }

    private SchemaDraft draft(List<TableColumn> wanted) {
        Map<String, TableColumn> byName = new HashMap<>();
        for (TableColumn column : wanted) {
            if (byName.put(column.name(), column) != null) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "Column " + Name.quote(column.name()) + " appears twice in " + table.name());
            }
        }
        List<TableColumn> old = table.columns();
        for (int ordinal = old.size() - 1; ordinal >= 0; ordinal--) {
            TableColumn next = byName.get(old.get(ordinal).name());
            if (next == null || !readsAs(ordinal, next.type())) {
                drop(ordinal, next != null);
            }
        }
        for (int ordinal = 0; ordinal < wanted.size(); ordinal++) {
            place(wanted.get(ordinal), ordinal);
        }
        return draft;
    }

    /**
     * Tells whether the old values of a column can be read as a new type. It is not enough that Iceberg stores both
     * types alike, as it does text and JSON.
     */
    private boolean readsAs(int ordinal, SqlType type) {
        SqlType old = table.columns().get(ordinal).type();
        boolean akin = old.kind() == type.kind() || (old.isExact() && type.isExact());
        return old.equals(type)
                || (akin && !type.isStructured() && !type.isJson() && draft.promotes(ordinal, type))
                || (!keepsRows
                        && !partitionsBy(fieldId(ordinal))
                        && !clustersBy(fieldId(ordinal))
                        && widens(old, type));
    }

    /**
     * Tells whether a new type holds every value of the old one. Such a column moves to a new field, but Time Travel
     * and streams still read the old field.
     */
    private static boolean widens(SqlType old, SqlType type) {
        if (type.equals(SqlType.VARCHAR)) {
            return old.isNumeric() || old.kind() == SqlType.Kind.BOOLEAN || old.kind() == SqlType.Kind.DATE;
        } else if (type.equals(SqlType.DOUBLE)) {
            return old.isExact();
        } else if (type.kind() == SqlType.Kind.TIMESTAMP_NTZ) {
            return old.kind() == SqlType.Kind.DATE;
        }
        return old.isExact()
                && type.isExact()
                && type.scale() >= old.scale()
                && (type.precision() == SqlType.MAX_PRECISION
                        || type.precision() - type.scale() >= old.precision() - old.scale());
    }

    private int fieldId(int ordinal) {
        return table.metadata().schema().columns().get(ordinal).fieldId();
    }

    private boolean partitionsBy(int id) {
        return table.metadata().specs().stream()
                .anyMatch(spec -> !spec.getFieldsBySourceId(id).isEmpty());
    }

    private boolean clustersBy(int id) {
        return table.metadata().sortOrder().fields().stream().anyMatch(field -> field.sourceId() == id);
    }

    private void drop(int ordinal, boolean retyped) {
        int id = fieldId(ordinal);
        String what = "Column " + Name.quote(table.columns().get(ordinal).name()) + " of " + table.name()
                + " cannot be " + (retyped ? "given this type" : "dropped");
        if (partitionsBy(id)) {
            throw refusal(what + ", as files are partitioned by it");
        } else if (clustersBy(id)) {
            throw refusal(what + ", as the table is clustered by it");
        } else if (retyped && keepsRows) {
            throw refusal(what + ", as the frozen rows would lose their values");
        }
        draft.drop(ordinal);
    }

    private void place(TableColumn column, int ordinal) {
        List<TableColumn> now = draft.columns();
        int at = now.stream().map(TableColumn::name).toList().indexOf(column.name());
        boolean mayHoldNull = at < 0 || now.get(at).nullable();
        if (!column.nullable() && mayHoldNull && table.snapshot().isPresent()) {
            throw refusal("Column " + Name.quote(column.name()) + " of " + table.name()
                    + " cannot become NOT NULL, as the table has been filled");
        }
        if (at < 0) {
            draft.add(column, Optional.empty()).move(now.size(), ordinal);
            return;
        }
        if (!now.get(at).type().equals(column.type())) {
            draft.retype(at, column.type());
        }
        draft.nullable(at, column.nullable()).comment(at, column.comment()).move(at, ordinal);
    }

    private FirnException refusal(String problem) {
        return ErrorCode.INVALID_STATE.error(problem).on(table.name()).withRemedy("Use CREATE OR REPLACE.");
    }
}
