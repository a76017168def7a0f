package dev.firn.dml.internal.table;

import dev.firn.api.ColumnSpec;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.TableSpec;
import dev.firn.dml.internal.describe.StoredTables;
import dev.firn.dml.spi.table.ColumnTemplate;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.SourceMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The columns and primary key of a new table: those that its spec lists, or those of its query, template or LIKE. */
final class NewColumns {
    private final TableSpec spec;
    private final SourceMap source;
    private final StatementContext context;
    private final Optional<IcebergTable> model;
    private final Optional<Plan> query;
    private final List<TableColumn> columns;

    NewColumns(Declaration<Kinds.Table, TableSpec> declaration) {
        this.spec = declaration.spec();
        this.source = declaration.source();
        this.context = declaration.context();
        boolean listed = !spec.columns().isEmpty() || spec.query().isPresent();
        if (spec.like().isPresent() && (listed || !spec.primaryKey().isEmpty())) {
            throw likeWithMore();
        } else if (spec.template().isPresent() && (listed || spec.like().isPresent())) {
            throw ErrorCode.SYNTAX_ERROR.error("USING TEMPLATE takes no columns, no query and no LIKE");
        }
        this.model =
                spec.like().map(name -> StoredTables.require(new ObjectName(name, source.object("LIKE")), context));
        this.query = spec.query().map(sql -> source.bind(sql, context));
        this.columns = model.map(IcebergTable::columns)
                .or(() -> spec.template().map(this::fromTemplate))
                .orElseGet(this::listedOrSelected);
    }

    /** Tells whether something other than the spec itself decides the columns or fills the table. */
    static boolean areDerived(TableSpec spec) {
        return spec.query().isPresent()
                || spec.like().isPresent()
                || spec.template().isPresent();
    }

    static FirnException likeWithMore() {
        return ErrorCode.SYNTAX_ERROR.error("LIKE takes no columns, no query and no point in time");
    }

    List<TableColumn> all() {
        return columns;
    }

    Optional<Plan> query() {
        return query;
    }

    /** Returns the spec, with the clustering key and format version of the table after LIKE unless it has its own. */
    TableSpec spec() {
        return model.map(IcebergTable::metadata)
                .map(metadata -> spec.icebergVersion(spec.icebergVersion().orElse(metadata.formatVersion()))
                        .clusterBy(spec.clusterBy().isEmpty() ? TableStorage.clustering(metadata) : spec.clusterBy()))
                .orElse(spec);
    }

    /** Stages the primary key of the table that was made with these columns, and returns the table then. */
    IcebergTable withPrimaryKey(IcebergTable table) {
        List<Integer> key = model.map(IcebergTable::primaryKey)
                .orElseGet(() -> spec.primaryKey().isEmpty()
                        ? List.of()
                        : new TargetTable(table, context).ordinals(primaryKey(spec, source)));
        return key.isEmpty()
                ? table
                : context.transaction().tables().change(table, new SchemaDraft(table.metadata()).primaryKey(key));
    }

    static List<Identifier> primaryKey(TableSpec spec, SourceMap source) {
        return IntStream.range(0, spec.primaryKey().size())
                .mapToObj(i -> new Identifier(spec.primaryKey().get(i), source.keyColumn(i)))
                .toList();
    }

    private List<TableColumn> fromTemplate(String sql) {
        // In a statement, a query has its parentheses already.
        Node template = source.expression(source.text().isPresent() ? sql : "(" + source.stored(sql) + ")");
        return ColumnTemplate.elements(template, context).stream()
                .map(element -> fromTemplate(element, template))
                .toList();
    }

    private static TableColumn fromTemplate(Object element, Node template) {
        if (element instanceof Map<?, ?> members
                && members.get("COLUMN_NAME") instanceof String name
                && !name.isEmpty()
                && members.get("TYPE") instanceof String type
                && members.get("NULLABLE") instanceof Boolean nullable) {
            return new TableColumn(name, Parser.type(type), nullable, Optional.empty(), "");
        }
        throw ErrorCode.INVALID_STATEMENT
                .error("Each element of a template must be an object with COLUMN_NAME, TYPE and NULLABLE")
                .at(template.position());
    }

    private List<TableColumn> listedOrSelected() {
        List<Column> selected = query.map(Plan::output).orElse(List.of());
        if (spec.columns().isEmpty()) {
            return selected.stream()
                    .map(column -> TableColumn.of(column.name(), column.type()))
                    .toList();
        } else if (query.isPresent() && selected.size() != spec.columns().size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "The table has " + spec.columns().size() + " columns, but the query gives " + selected.size());
        }
        List<TableColumn> listed = listed(spec, source, selected);
        for (TableColumn column : listed) {
            column.defaultSql().ifPresent(sql -> ColumnDefaults.value(source.expression(sql), column, context));
        }
        return listed;
    }

    /**
     * Returns the columns that a spec lists. Their defaults are for the caller to check.
     *
     * @param selected a query's columns, which give their types to those that have none; or no columns
     */
    static List<TableColumn> listed(TableSpec spec, SourceMap source, List<Column> selected) {
        List<TableColumn> columns = new ArrayList<>();
        for (ColumnSpec given : spec.columns()) {
            ColumnSpec column = spec.primaryKey().contains(given.name()) ? given.notNull() : given;
            column = column.defaultValue()
                    .map(source::stored)
                    .map(column::defaultValue)
                    .orElse(column);
            if (column.type().isPresent() && !TableService.isIceberg(spec)) {
                column =
                        column.type(TypeChanges.withoutNarrowTypes(column.type().get()));
            } else if (column.type().isEmpty() && !selected.isEmpty()) {
                column = column.type(selected.get(columns.size()).type());
            }
            columns.add(stored(column, source.column(column.name())));
        }
        return columns;
    }

    static TableColumn stored(ColumnSpec column, Position position) {
        if (column.expression().isPresent()) {
            throw ErrorCode.UNSUPPORTED
                    .error("A virtual column in a managed table is not supported")
                    .at(position);
        }
        SqlType type = column.type()
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("Column " + Name.quote(column.name()) + " needs a type")
                        .at(position));
        return new TableColumn(column.name(), type, column.nullable(), column.defaultValue(), column.comment());
    }
}
