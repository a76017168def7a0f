package dev.firn.external.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the columns of a spec into those that an external table stores, and back. */
final class DeclaredColumns {
    private final ExternalTableSpec spec;
    private final SourceMap source;

    DeclaredColumns(ExternalTableSpec spec, SourceMap source) {
        this.spec = spec;
        this.source = source;
    }

    /**
     * Returns the declared columns, and then the columns of the path that are not declared.
     *
     * @param fromPath a column for each Hive key that was found, or each placeholder of the template
     */
    List<VirtualColumn> with(List<VirtualColumn> fromPath) {
        Map<String, VirtualColumn> undeclared = new LinkedHashMap<>();
        fromPath.forEach(column -> undeclared.put(HiveFolders.key(column.name()), column));
        boolean hive = spec.partitionType().equals(Optional.of(PartitionType.HIVE));
        List<VirtualColumn> columns = new ArrayList<>();
        Set<String> keys = Set.copyOf(undeclared.keySet());
        for (ColumnSpec column : spec.columns()) {
            String key = HiveFolders.key(column.name());
            undeclared.remove(key);
            columns.add(stored(
                    column.expression()
                            .map(source::stored)
                            .map(column::expression)
                            .orElse(column),
                    keys.contains(key) || (hive && spec.partitionColumns().contains(column.name())),
                    source.column(column.name())));
        }
        columns.addAll(undeclared.values());
        return columns;
    }

    /** Returns a column for each placeholder, after checking it against the declared column of its name. */
    List<VirtualColumn> of(PathTemplate template) {
        List<VirtualColumn> columns = new ArrayList<>();
        for (PathTemplate.Placeholder placeholder : template.placeholders()) {
            Optional<ColumnSpec> declared = spec.columns().stream()
                    .filter(column -> HiveFolders.key(column.name()).equals(HiveFolders.key(placeholder.name())))
                    .findFirst();
            SqlType type =
                    declared.flatMap(ColumnSpec::type).or(placeholder::type).orElse(SqlType.VARCHAR);
            String subject = "the column " + Name.quote(placeholder.name());
            if (declared.flatMap(ColumnSpec::expression).isPresent()) {
                throw PathTemplate.invalid("has " + subject + ", which is declared with an expression");
            } else if (!BoundColumns.fits(placeholder.type().orElse(type), type)) {
                throw PathTemplate.invalid("gives " + subject + " another type than its declared " + type);
            } else if (type.isJson() || type.kind() == SqlType.Kind.BINARY) {
                throw PathTemplate.invalid("gives " + subject + " the type " + type + ", which a path cannot hold");
            }
            columns.add(HiveFolders.column(placeholder.name(), type, ""));
        }
        return columns;
    }

    /**
     * Returns a column as it is stored.
     *
     * @param ofPath whether, without an expression, it reads the path. Otherwise it reads a field of the record
     */
    static VirtualColumn stored(ColumnSpec column, boolean ofPath, Position position) {
        if (column.type().isEmpty() || column.defaultValue().isPresent()) {
            throw BoundColumns.invalid(column.name(), "needs a type, and takes no default", position)
                    .withRemedy("Write, for instance, id INT, or id INT AS (VALUE:order.id::INT).");
        }
        // SQL has no names for the 32-bit types outside an Iceberg table.
        SqlType type = Parser.type(Spelling.type(column.type().get()));
        if (ofPath && column.expression().isEmpty()) {
            return HiveFolders.column(column.name(), type, column.comment());
        }
        String expression = column.expression()
                .filter(text -> !unwrapped(text).strip().equalsIgnoreCase(VirtualColumn.FIELD))
                .orElse(VirtualColumn.FIELD);
        return new VirtualColumn(column.name(), type, expression, column.comment());
    }

    /** Returns a stored column as a spec has it. */
    static ColumnSpec describe(VirtualColumn column, ExternalTableDefinition table) {
        ColumnSpec plain = ColumnSpec.exactly(column.name()).type(column.type()).comment(column.comment());
        // Beside Hive folders, a column without an expression would be taken for a key.
        return table.readsPath(column) || (column.readsField() && !table.is(PartitionType.HIVE))
                ? plain
                : plain.expression(unwrapped(column.expression()));
    }

    /** Removes the parentheses round a whole expression, which writing it adds again. */
    private static String unwrapped(String sql) {
        if (!sql.startsWith("(") || !sql.endsWith(")")) {
            return sql;
        }
        String inner = sql.substring(1, sql.length() - 1);
        try {
            Parser.expression(inner);
            return unwrapped(Parser.split(inner).get(0).text());
        } catch (FirnException notOneExpression) {
            return sql;
        }
    }
}
