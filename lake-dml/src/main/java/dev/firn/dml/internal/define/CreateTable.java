package dev.firn.dml.internal.define;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.IfExists;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.internal.write.Target;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.internal.catalog.OutsideTableStatements;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.ParameterValues;
import dev.firn.statement.spi.ddl.TraitOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** CREATE TABLE, from columns, a query or the table after LIKE. */
public final class CreateTable {
    private final Statement.Create create;
    private final StatementContext context;

    private CreateTable(Statement.Create create, StatementContext context) {
        this.create = create;
        this.context = context;
    }

    public static Result execute(Statement.Create create, StatementContext context) {
        try {
            return OutsideTableStatements.applies(create, context)
                    ? OutsideTableStatements.create(create, context)
                    : new CreateTable(create, context).run();
        } catch (FirnException e) {
            throw e.at(create.name().position());
        }
    }

    private Result run() {

        Options options = new Options(create.options(), create.position());
        Optional<IcebergTable> model = options.source("LIKE").map(this::model);
        TableLayout layout = LayoutOptions.read(options, model, context);
        Traits traits = TraitOptions.read(create, options, ParameterValues.OF_TABLE, context);
        Optional<Fragment<Node>> template =
                options.expressions("USING TEMPLATE").map(list -> list.get(0));
        if (template.isPresent()
                && (model.isPresent()
                        || !create.columns().isEmpty()
                        || create.query().isPresent())) {
            throw ErrorCode.SYNTAX_ERROR.error("USING TEMPLATE takes no columns, no query and no LIKE");
        }
        String comment = options.text("COMMENT").orElse("");

        options.unsupported("STAGE_FILE_FORMAT", "STAGE_COPY_OPTIONS");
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
        List<TableColumn> columns = model.map(IcebergTable::columns)
                .or(() -> template.map(value -> Template.columns(value, context)))
                .orElseGet(() -> columns(query.map(Plan::output)));
        Kinds.Table definition = new Kinds.Table(create.kind().equals("ICEBERG TABLE"));
        CatalogObject<?> object = context.objects()
                .create(Kinds.TABLE, name, definition, comment, traits, ifExists)
                .orElseThrow();
        IcebergTable table = ColumnDefaults.publish(
                withPrimaryKey(context.transaction().tables().create(object, columns, layout), model), context);
        Target target =
                new Target(context.transaction().tables().change(table, TableOptions.retention(traits)), context);
        query.ifPresent(rows -> {
            TableWriter writer = target.writerOnWarehouse();
            writer.insert(target.complete(rows, target.ordinals(List.of()), create.position()));
            writer.stage();
            StreamConsumption.of(context.transaction()).accept();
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
            boolean inKey = create.primaryKey().stream()
                    .map(Identifier::name)
                    .anyMatch(column.name().name()::equals);
            TableColumn made =
                    column(column, selected.map(list -> list.get(columns.size()).type()), inKey);
            column.defaultValue()
                    .ifPresent(value -> ColumnDefaults.value(value, new Field(made.name(), made.type()), context));
            columns.add(made);
        }
        return columns;
    }

    /** Returns a column as it is declared. Its default is for the caller to check. */
    static TableColumn column(ColumnDefinition column, Optional<SqlType> selectedType, boolean inKey) {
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
        return new TableColumn(
                name.name(),
                type,
                !column.notNull() && !inKey,
                column.defaultValue().map(Fragment::text),
                column.comment().orElse(""));
    }

    private IcebergTable withPrimaryKey(IcebergTable table, Optional<IcebergTable> model) {
        List<Integer> key = model.map(IcebergTable::primaryKey)
                .orElseGet(() -> create.primaryKey().isEmpty()
                        ? List.of()
                        : new Target(table, context).ordinals(create.primaryKey()));
        return key.isEmpty()
                ? table
                : context.transaction().tables().change(table, new SchemaDraft(table.metadata()).primaryKey(key));
    }

    /** Returns the table after LIKE, which may be a dynamic one. */
    private IcebergTable model(Option.Source like) {
        if (!create.columns().isEmpty()
                || !create.primaryKey().isEmpty()
                || create.query().isPresent()
                || like.travel().isPresent()) {
            throw ErrorCode.SYNTAX_ERROR.error("LIKE takes no columns, no query and no point in time");
        }
        return StoredTables.require(like.name(), context);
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
