package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.FileRegistration;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.infer.ColumnDescriptions;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.external.internal.table.ExternalTableDefinition.PartitionType;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.volume.spi.location.Urls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of CREATE EXTERNAL TABLE. */
final class CreateExternalTable {
    private final Statement.Create create;
    private final StatementContext context;
    private final Options options;
    private final Name name;
    private final BoundColumns formulas;
    private final Optional<PartitionType> partitionType;
    private final List<VirtualColumn> columns = new ArrayList<>();

    CreateExternalTable(Statement.Create create, StatementContext context) {
        this.create = create;
        this.context = context;
        this.options = new Options(create.options(), create.position());
        this.name = context.qualify(ExternalTableDefinition.KIND, create.name());
        this.formulas = BoundColumns.of(name, List.of(), context);
        this.partitionType = options.choice("PARTITION_TYPE", PartitionType.class);
    }

    Result run() {
        if (create.query().isPresent() || create.lifetime() != Statement.Lifetime.PERMANENT) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("An external table has no query, and is neither temporary nor transient")
                    .at(create.position());
        }
        options.unsupported("TABLE_FORMAT");
        options.expressions("USING TEMPLATE").ifPresent(template -> {
            if (!create.columns().isEmpty()) {
                throw options.invalid("USING TEMPLATE", "cannot stand beside a list of columns");
            }
            for (ColumnDescriptions.Described column :
                    ColumnDescriptions.of(template.get(0).syntax(), context)) {
                columns.add(new ExternalTableDefinition.VirtualColumn(
                        column.name(), column.type(), column.expression(), ""));
            }
            columns.forEach(formulas::declare);
        });
        boolean manual = is(PartitionType.USER_SPECIFIED);
        create.columns().forEach(column -> columns.add(formulas.declare(column, is(PartitionType.HIVE))));
        ExternalTableDefinition.Location location = location();
        FileFilter filter = FileFilter.read(options);
        if (is(PartitionType.HIVE)) {
            addHiveColumns(location, filter);
        }
        Map<String, SqlType> partitions = partitions();
        ExternalTableDefinition definition = new ExternalTableDefinition(
                        location,
                        filter.pattern(),
                        format(),
                        columns,
                        List.copyOf(partitions.keySet()),
                        partitionType,
                        !manual,
                        Subscription.POLLING,
                        Optional.empty())
                .with(options, context);
        // The option is TRUE by default, so it cannot be held against a table that starts empty.
        boolean refresh = options.flag("REFRESH_ON_CREATE").orElse(true) && !manual;
        List<FileRegistration> outcomes = new ArrayList<>();
        Result created =
                Definitions.create(ExternalTableDefinition.KIND, create, options, definition, context, table -> {
                    FileRegistry.create(table, List.copyOf(partitions.values()), context);
                    if (refresh) {
                        outcomes.addAll(new Registration(table, context).refresh(""));
                    }
                });
        outcomes.removeIf(outcome -> outcome.status() != FileRegistration.Status.REGISTER_FAILED);
        return outcomes.isEmpty()
                ? created
                : Result.status("External table " + name.last() + " created, with " + outcomes.size()
                        + " of its files left out, such as " + outcomes.get(0).file() + ". "
                        + outcomes.get(0).description());
    }

    private boolean is(PartitionType type) {
        return partitionType.equals(Optional.of(type));
    }

    /** A declared column takes the place of the key with its name. */
    private void addHiveColumns(ExternalTableDefinition.Location location, FileFilter filter) {
        StageFiles files = location.open(name, context);
        int start = files.name(location.folder()).length();
        Set<String> taken = formulas.columns().stream()
                .map(column -> HiveFolders.key(column.name()))
                .collect(Collectors.toSet());
        List<VirtualColumn> keys = HiveFolders.infer(files.list(location.folder()).stream()
                .map(ListingColumns::name)
                .filter(filter::holdsData)
                .map(file -> file.substring(start)));
        for (VirtualColumn key : keys) {
            if (!taken.contains(key.name())) {
                formulas.declare(key);
                columns.add(key);
            }
        }
        if (keys.isEmpty() && columns.stream().noneMatch(HiveFolders::isKey)) {
            throw options.invalid("PARTITION_TYPE", "is HIVE, but no file below LOCATION is in a key=value folder")
                    .withRemedy("Declare each key as a column with a type and no expression, such as (day DATE).");
        }
    }

    private Map<String, SqlType> partitions() {
        Map<String, Position> names = new LinkedHashMap<>();
        for (Fragment<Node> term : options.expressions("PARTITION BY").orElse(List.of())) {
            if (!(term.syntax() instanceof Node.ColumnName column)
                    || column.name().parts().size() > 1
                    || names.put(column.name().last(), column.position()) != null) {
                throw options.invalid("PARTITION BY", "must list the names of columns, each once");
            }
        }
        if (is(PartitionType.HIVE)) {
            columns.stream().filter(HiveFolders::isKey).forEach(key -> names.putIfAbsent(key.name(), Position.NONE));
        } else if (is(PartitionType.USER_SPECIFIED) && names.isEmpty()) {
            throw options.missing("PARTITION BY");
        }
        List<Column> files = FileRegistry.LISTED.stream()
                .map(field -> Column.of(field.name(), field.type()))
                .toList();
        Map<String, SqlType> partitions = new LinkedHashMap<>();
        names.forEach((column, position) -> partitions.put(
                column,
                formulas.partition(column, partitionType, files, position).type()));
        return partitions;
    }

    private ExternalTableDefinition.Location location() {
        StageReference reference = options.stage("LOCATION").orElseThrow(() -> options.missing("LOCATION"));
        CatalogObject<StageDefinition> stage = StageDefinition.require(reference, context);
        return new ExternalTableDefinition.Location(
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
        FormatOptions.requireNoHeader(choice.resolve(context.objects()), options);
        return choice;
    }
}
