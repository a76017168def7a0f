package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Definitions;
import dev.firn.external.FileRegistration;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.external.internal.stage.Stage;
import dev.firn.external.internal.table.TableDefinition.VirtualColumn;
import dev.firn.sql.internal.parse.Parser;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.syntax.ColumnDefinition;
import dev.firn.sql.internal.syntax.Fragment;
import dev.firn.sql.internal.syntax.Node;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.sql.internal.syntax.StageReference;
import dev.firn.sql.internal.syntax.Statement;
import dev.firn.volume.internal.Urls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of CREATE EXTERNAL TABLE. */
final class CreateExternalTable {
    private final Statement.Create create;
    private final StatementContext context;
    private final Options options;
    private final Formulas formulas;

    CreateExternalTable(Statement.Create create, StatementContext context) {
        this.create = create;
        this.context = context;
        this.options = new Options(create.options(), create.position());
        this.formulas = new Formulas(
                context.with(context.session().beside(context.qualify(TableDefinition.KIND, create.name())))
                        .binder());
    }

    Result run() {
        if (create.query().isPresent() || create.lifetime() != Statement.Lifetime.PERMANENT) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("An external table has no query, and is neither temporary nor transient")
                    .at(create.position());
        }
        options.unsupported(
                "PARTITION_TYPE",
                "TABLE_FORMAT",
                "INTEGRATION",
                "AWS_SNS_TOPIC",
                "ON_ERROR",
                "USING TEMPLATE",
                "COPY GRANTS");
        List<VirtualColumn> columns =
                create.columns().stream().map(this::column).toList();
        Map<String, SqlType> partitions = partitions();
        TableDefinition definition = new TableDefinition(
                location(),
                FileFilter.read(options).pattern(),
                format(),
                columns,
                List.copyOf(partitions.keySet()),
                options.flag("AUTO_REFRESH").orElse(true));
        boolean refresh = options.flag("REFRESH_ON_CREATE").orElse(true);
        List<FileRegistration> outcomes = new ArrayList<>();
        Result created = Definitions.create(TableDefinition.KIND, create, options, definition, context, table -> {
            FileRegistry.create(table, List.copyOf(partitions.values()), context);
            if (refresh) {
                outcomes.addAll(new Registration(table, context).refresh(""));
            }
        });
        outcomes.removeIf(outcome -> outcome.status() != FileRegistration.Status.REGISTER_FAILED);
        return outcomes.isEmpty()
                ? created
                : Result.status("External table " + create.name().name().last() + " created, with " + outcomes.size()
                        + " of its files left out, such as " + outcomes.get(0).file() + ". "
                        + outcomes.get(0).description());
    }

    private VirtualColumn column(ColumnDefinition column) {
        String name = column.name().name();
        Position position = column.name().position();
        if (column.type().isEmpty()
                || column.virtual().isEmpty()
                || column.defaultValue().isPresent()) {
            throw Formulas.invalid(name, "needs a type and an expression, and takes no default", position)
                    .withRemedy("Write, for instance, id INT AS (VALUE:id::INT).");
        }
        Fragment<Node> expression = column.virtual().get();
        formulas.declare(new Field(name, column.type().get()), expression.syntax(), position);
        try {
            Parser.expression(expression.text());
        } catch (FirnException e) {
            throw Formulas.invalid(name, "cannot hold bind parameters or session variables", position)
                    .causedBy(e);
        }
        return new VirtualColumn(
                name, column.type().get(), expression.text(), column.comment().orElse(""));
    }

    private Map<String, SqlType> partitions() {
        Map<String, SqlType> partitions = new LinkedHashMap<>();
        Column fileName = Column.of(FileColumns.NAME.name(), FileColumns.NAME.type());
        for (Fragment<Node> term : options.expressions("PARTITION BY").orElse(List.of())) {
            if (!(term.syntax() instanceof Node.ColumnName column)
                    || column.name().parts().size() > 1
                    || partitions.containsKey(column.name().last())) {
                throw options.invalid("PARTITION BY", "must list the names of columns, each once");
            }
            String name = column.name().last();
            partitions.put(
                    name, formulas.partition(name, fileName, column.position()).type());
        }
        return partitions;
    }

    private TableDefinition.Location location() {
        StageReference reference = options.stage("LOCATION").orElseThrow(() -> options.missing("LOCATION"));
        CatalogObject<Stage> stage = Stage.require(reference, context);
        return new TableDefinition.Location(
                ObjectLink.to(stage),
                stage.definition().location().url(),
                Urls.asFolder(Urls.relative(reference.path())));
    }

    private FormatChoice format() {
        FormatChoice choice = FormatChoice.read(options, context).orElseThrow(() -> options.missing("FILE_FORMAT"));
        if (choice.resolve(context.objects()).type() == FileFormat.Type.XML) {
            throw options.invalid("FILE_FORMAT", "of an external table cannot be XML")
                    .withRemedy("Query the stage itself.");
        }
        return choice;
    }
}
