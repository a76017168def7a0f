package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.IfExists;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.object.Traits;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.catalog.internal.table.TableColumn;
import dev.firn.catalog.internal.table.TableLayout;
import dev.firn.dml.internal.write.Target;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.engine.internal.statement.catalog.TraitOptions;
import dev.firn.engine.internal.table.TableWriter;
import dev.firn.sql.internal.bind.Scope;
import dev.firn.sql.internal.parse.Parser;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.sql.internal.syntax.ColumnDefinition;
import dev.firn.sql.internal.syntax.Fragment;
import dev.firn.sql.internal.syntax.Identifier;
import dev.firn.sql.internal.syntax.Node;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** CREATE TABLE, with or without a query. */
public final class CreateTable {
    private final Statement.Create create;
    private final StatementContext context;

    private CreateTable(Statement.Create create, StatementContext context) {
        this.create = create;
        this.context = context;
    }

    public static Result execute(Statement.Create create, StatementContext context) {
        try {
            return new CreateTable(create, context).run();
        } catch (FirnException e) {
            throw e.at(create.name().position());
        }
    }

    private Result run() {

        Options options = new Options(create.options(), create.position());
        TableLayout layout = LayoutOptions.read(options, context);
        Traits traits = TraitOptions.read(create, options, TraitOptions.OF_TABLE, context);
        String comment = options.text("COMMENT").orElse("");
        // Every change of every table can be read back from its snapshots.
        options.flag("CHANGE_TRACKING");
        options.unsupported(
                "LIKE",
                "CLONE",
                "USING TEMPLATE",
                "COPY GRANTS",
                "ENABLE_SCHEMA_EVOLUTION",
                "ENABLE_DATA_COMPACTION",
                "TABLE_PROPERTIES",
                "CATALOG_SYNC",
                "CATALOG_TABLE_NAME",
                "CATALOG_NAMESPACE",
                "METADATA_FILE_PATH",
                "AUTO_REFRESH");
        options.finish();

        Name name = context.qualify(Kinds.TABLE, create.name());
        IfExists ifExists = Definitions.ifExists(create);
        if (ifExists == IfExists.SKIP
                && context.objects()
                        .rival(Kinds.TABLE, name, traits)
                        .filter(old -> old.is(Kinds.TABLE))
                        .isPresent()) {
            return Result.status(name.last() + " already exists, statement succeeded.");
        }
        // The query is bound first, as it may read the table that this one replaces.
        Optional<Plan> query = create.query().map(text -> context.binder().query(text.syntax()));
        List<TableColumn> columns = columns(query.map(Plan::output));
        Kinds.Table definition = new Kinds.Table(create.kind().equals("ICEBERG TABLE"));
        CatalogObject<?> object = context.objects()
                .create(Kinds.TABLE, name, definition, comment, traits, ifExists)
                .orElseThrow();
        Target target =
                new Target(withPrimaryKey(context.transaction().tables().create(object, columns, layout)), context);
        query.ifPresent(rows -> {
            TableWriter writer = target.writer();
            writer.insert(target.complete(rows, target.ordinals(List.of()), create.position()));
            writer.stage();
        });
        return Result.status("Table " + name.last() + " successfully created." + warnings(columns));
    }

    private List<TableColumn> columns(Optional<List<Column>> selected) {
        List<ColumnDefinition> declared = create.columns();
        if (selected.isPresent() && declared.isEmpty()) {
            return selected.get().stream()
                    .map(column -> TableColumn.of(column.name(), column.type()))
                    .toList();
        }
        if (selected.isPresent() && selected.get().size() != declared.size()) {
            throw ErrorCode.INVALID_STATEMENT.error("The table has " + declared.size()
                    + " columns, but the query gives " + selected.get().size());
        }
        List<TableColumn> columns = new ArrayList<>();
        for (ColumnDefinition column : declared) {
            columns.add(
                    column(column, selected.map(list -> list.get(columns.size()).type())));
        }
        return columns;
    }

    private TableColumn column(ColumnDefinition column, Optional<SqlType> selectedType) {
        Identifier name = column.name();
        if (column.virtual().isPresent()) {
            throw ErrorCode.UNSUPPORTED
                    .error("A virtual column in a managed table is not supported")
                    .at(name.position());
        }
        SqlType type = column.type()
                .or(() -> selectedType)
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("Column " + Name.quote(name.name()) + " needs a type")
                        .at(name.position()));
        column.defaultValue().ifPresent(value -> checkDefault(value, new Field(name.name(), type)));
        boolean inKey = create.primaryKey().stream().map(Identifier::name).anyMatch(name.name()::equals);
        return new TableColumn(
                name.name(),
                type,
                !column.notNull() && !inKey,
                column.defaultValue().map(Fragment::text),
                column.comment().orElse(""));
    }

    private void checkDefault(Fragment<Node> value, Field column) {
        Node node = value.syntax();
        Expr converted =
                context.binder().assign(context.binder().expression(node, Scope.EMPTY), column, node.position());
        // Computing it once finds a value that does not convert.
        context.workspace()
                .query(Plans.extend(Plans.ONE_ROW, List.of(Assignment.of(column.name(), converted))))
                .toList();
        try {
            Parser.expression(value.text());
        } catch (FirnException e) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A default cannot hold a parameter or a session variable")
                    .at(node.position())
                    .causedBy(e);
        }
    }

    /** A primary key is not enforced; it becomes the schema's identifier fields. */
    private IcebergTable withPrimaryKey(IcebergTable table) {
        if (create.primaryKey().isEmpty()) {
            return table;
        }
        List<String> fields = new ArrayList<>();
        for (int ordinal : new Target(table, context).ordinals(create.primaryKey())) {
            TableColumn column = table.columns().get(ordinal);
            if (column.type().isJson()
                    || (column.type().isNumeric() && !column.type().isExact())) {
                throw ErrorCode.UNSUPPORTED.error("A primary key of type " + column.type() + " is not supported");
            }
            fields.add(table.metadata().schema().columns().get(ordinal).name());
        }
        return context.transaction()
                .tables()
                .change(
                        table,
                        iceberg -> iceberg.updateSchema()
                                .setIdentifierFields(fields)
                                .commit());
    }

    /** Returns a sentence, with a space before it, for each column whose type may surprise. */
    public static String warnings(List<TableColumn> columns) {
        StringBuilder warnings = new StringBuilder();
        for (TableColumn column : columns) {
            String name = Name.quote(column.name());
            if (column.type().kind() == SqlType.Kind.TIME) {
                warnings.append(" Warning: Spark cannot query a table with a TIME column, such as " + name + ".");
            } else if (column.type().kind() == SqlType.Kind.TIMESTAMP_TZ) {
                warnings.append(" Warning: " + name + " keeps the instant of each value, and not its offset.");
            }
        }
        return warnings.toString();
    }
}
