package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.FileRegistration;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.notification.EventInbox;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.ddl.AlterStatements;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.SqlAdapter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of ALTER EXTERNAL TABLE. */
final class AlterExternalTable {
    private static final Listing<FileRegistration> OUTCOMES = new Listing<FileRegistration>()
            .text("file", FileRegistration::file)
            .text("status", FileRegistration::status)
            .text("description", FileRegistration::description);

    private final CatalogObject<ExternalTableDefinition> table;
    private final ExternalTableDefinition definition;
    private final Statement.Alter alter;
    private final StatementContext context;

    private AlterExternalTable(
            CatalogObject<ExternalTableDefinition> table, Statement.Alter alter, StatementContext context) {
        this.table = table;
        this.definition = table.definition();
        this.alter = alter;
        this.context = context;
    }

    /** A change to the registry is a write of rows, so it joins an open transaction. Any other change is DDL. */
    static StatementHandler.Effect effect(Statement.Alter alter) {
        return changesFiles(alter.action()) ? StatementHandler.Effect.WRITE : StatementHandler.Effect.DEFINE;
    }

    private static boolean changesFiles(Alteration action) {
        return action instanceof Alteration.Refresh
                || action instanceof Alteration.Files
                || action instanceof Alteration.AddPartition
                || action instanceof Alteration.DropPartition;
    }

    static Result execute(Statement.Alter alter, StatementContext context) {
        if (changesFiles(alter.action())) {
            return DdlStatements.find(ExternalTableDefinition.KIND, alter.name(), alter.ifExists(), context)
                    .map(table -> OUTCOMES.result(new AlterExternalTable(table, alter, context).changeFiles()))
                    .orElseGet(Result::done);
        }
        return AlterStatements.alter(
                ExternalTableDefinition.KIND,
                alter,
                context,
                table -> new AlterExternalTable(table, alter, context).define());
    }

    private List<FileRegistration> changeFiles() {
        RegistryUpdate registration = new RegistryUpdate(table, context);
        if (alter.action() instanceof Alteration.Refresh refresh) {
            return registration.refresh(refresh.path().orElse(""));
        } else if (alter.action() instanceof Alteration.Files files) {
            return files.add() ? registration.add(files.paths()) : registration.remove(files.paths());
        } else if (alter.action() instanceof Alteration.AddPartition add) {
            return registration.addPartition(values(add), add.folder());
        }
        return registration.dropPartition(((Alteration.DropPartition) alter.action()).folder());
    }

    private Map<String, String> values(Alteration.AddPartition add) {
        Map<String, String> values = new HashMap<>();
        add.values().forEach(value -> values.put(value.getKey().name(), value.getValue()));
        boolean exact =
                values.size() == add.values().size() && values.keySet().equals(Set.copyOf(definition.partitionedBy()));
        if (!exact && definition.is(PartitionType.USER_SPECIFIED)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("ADD PARTITION must give one value for each partition column of " + table.name() + ": "
                            + definition.partitionedBy().stream()
                                    .map(Name::quote)
                                    .collect(Collectors.joining(", ")))
                    .at(add.values().get(0).getKey().position());
        }
        return values;
    }

    private void define() {
        if (alter.action() instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            AlterStatements.update(table.withDefinition(definition.with(options, context)), options, context);
            EventInbox.askForListing(table, context);
        } else if (alter.action() instanceof Alteration.OfTable own) {
            context.objects().update(table.withDefinition(changeColumns(own.action())));
        } else {
            AlterStatements.plain(ExternalTableDefinition.KIND, table, List.of(), alter, context);
        }
    }

    private ExternalTableDefinition changeColumns(TableAlteration action) {
        List<VirtualColumn> columns = new ArrayList<>(definition.columns());
        List<String> partitions = new ArrayList<>(definition.partitionedBy());
        if (action instanceof TableAlteration.AddColumns add) {
            add.columns().stream()
                    .filter(column -> !column.ifNotExists()
                            || definition
                                    .column(column.definition().name().name())
                                    .isEmpty())
                    .forEach(column -> add(column.definition(), columns));
        } else if (action instanceof TableAlteration.DropColumns drop) {
            drop.names().stream()
                    .filter(name ->
                            !drop.ifExists() || definition.column(name.name()).isPresent())
                    .forEach(name -> drop(declared(name, true), name.position(), columns));
        } else if (action instanceof TableAlteration.RenameColumn rename) {
            // ADD PARTITION and Hive folders go by a column's name.
            VirtualColumn old = declared(
                    rename.from(),
                    definition.partitionType().isPresent()
                            || definition.pathTemplate().isPresent());
            if (old.readsField()) {
                throw BoundColumns.invalid(
                                old.name(),
                                "reads the field of its name, so it cannot be renamed",
                                rename.from().position())
                        .withRemedy("Add a column with the new name and an expression, or use CREATE OR ALTER.");
            }
            String name = rename.to().name();
            if (definition.column(name).isPresent()) {
                throw BoundColumns.invalid(name, "is there already", rename.to().position());
            }
            columns.set(columns.indexOf(old), new VirtualColumn(name, old.type(), old.expression(), old.comment()));
            partitions.replaceAll(each -> each.equals(old.name()) ? name : each);
        } else {
            throw ErrorCode.UNSUPPORTED
                    .error("This change to an external table is not supported")
                    .at(alter.position())
                    .withRemedy("Its columns can be added, renamed and dropped.");
        }
        requireBindable(columns);
        return definition.withColumns(columns, partitions);
    }

    private void add(ColumnDefinition written, List<VirtualColumn> columns) {
        Identifier name = written.name();
        columns.add(
                DeclaredColumns.stored(SqlAdapter.column(written), definition.is(PartitionType.HIVE), name.position()));
        BoundColumns.of(
                table.name(),
                columns,
                format(),
                sql -> written.virtual()
                        .filter(expression -> expression.text().equals(sql))
                        .map(Fragment::syntax)
                        .orElseGet(() -> Parser.expression(sql)),
                column -> column.equals(name.name()) ? name.position() : Position.NONE,
                context);
    }

    private void drop(VirtualColumn column, Position position, List<VirtualColumn> columns) {
        boolean shifts = column.readsField()
                && format() instanceof FileFormat.Csv csv
                && !csv.parseHeader()
                && columns.stream()
                        .dropWhile(each -> !each.equals(column))
                        .skip(1)
                        .anyMatch(VirtualColumn::readsField);
        if (shifts) {
            throw BoundColumns.invalid(
                            column.name(), "cannot be dropped, as later columns would then read other fields", position)
                    .withRemedy("Use CREATE OR ALTER, and give those columns expressions such as VALUE:c3::INT.");
        }
        columns.remove(column);
    }

    private FileFormat format() {
        return definition.format().resolve(context.objects());
    }

    /** Names the first column that reads one which is gone. */
    private void requireBindable(List<VirtualColumn> columns) {
        FileFormat format = format();
        List<String> reached = new ArrayList<>();
        try {
            BoundColumns.of(
                    table.name(),
                    columns,
                    format,
                    Parser::expression,
                    name -> {
                        reached.add(name);
                        return Position.NONE;
                    },
                    context);
        } catch (FirnException e) {
            throw BoundColumns.invalid(
                    reached.get(reached.size() - 1),
                    "would be left without a meaning: " + e.problem(),
                    alter.position());
        }
    }

    private VirtualColumn declared(Identifier name, boolean notPartition) {
        if (name.name().equals(BoundColumns.VALUE.name())) {
            throw BoundColumns.invalid(
                    name.name(), "is in every external table, and cannot be dropped or renamed", name.position());
        } else if (notPartition && definition.partitionedBy().contains(name.name())) {
            throw BoundColumns.invalid(name.name(), "is a partition column", name.position())
                    .withRemedy("Create the external table again.");
        }
        return definition
                .column(name.name())
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND
                        .error("Column " + Name.quote(name.name()) + " not found in " + table.name())
                        .at(name.position()));
    }
}
