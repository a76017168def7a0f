package dev.firn.external.internal.table;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.OnError;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatChoice;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.external.internal.stage.StageAccess;
import dev.firn.external.internal.stage.StageDefinition;
import dev.firn.external.internal.stage.StageFiles;
import dev.firn.external.internal.table.ExternalTableDefinition.Location;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.plan.Column;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.spi.location.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Checks the spec of an external table, and works out the definition to store. For a table that exists, it keeps each stored
 * part that means what the spec says, and refuses a change that would make the registered files or partitions wrong.
 */
final class DefinitionDraft {
    private final Declaration<ExternalTableDefinition, ExternalTableSpec> declaration;
    private final ExternalTableSpec spec;
    private final SourceMap source;
    private final StatementContext context;
    private final Optional<ExternalTableDefinition> old;
    private final List<SqlType> partitionTypes = new ArrayList<>();
    private final ExternalTableDefinition definition;

    DefinitionDraft(
            Declaration<ExternalTableDefinition, ExternalTableSpec> declaration,
            Optional<ExternalTableDefinition> old) {
        this.declaration = declaration;
        this.spec = declaration.spec();
        this.source = declaration.source();
        this.context = declaration.context();
        this.old = old;
        this.definition = define();
    }

    ExternalTableDefinition definition() {
        return definition;
    }

    List<SqlType> partitionTypes() {
        return partitionTypes;
    }

    private ExternalTableDefinition define() {
        Location location = location();
        FileFilter filter = FileFilter.of(spec.pattern(), source::invalid);
        List<VirtualColumn> columns = columns(location, filter);
        FormatChoice choice = FormatChoice.of(
                        spec.format(), spec.formatName(), old.map(ExternalTableDefinition::format), context)
                .orElseThrow(() -> source.invalid("FILE_FORMAT", "is required"));
        FileFormat format = checked(choice.resolve(context.objects()), columns);
        BoundColumns bound =
                BoundColumns.of(declaration.name(), columns, format, source::expression, source::column, context);
        ExternalTableDefinition table = new ExternalTableDefinition(
                        location,
                        spec.pattern(),
                        choice,
                        columns,
                        List.of(),
                        spec.partitionType(),
                        spec.partitionsFromPath(),
                        spec.autoRefresh(),
                        Subscription.of(
                                spec.notificationIntegration(),
                                spec.pollInterval(),
                                old.map(ExternalTableDefinition::subscription),
                                context),
                        Optional.of(spec.onError())
                                .filter(onError -> !onError.equals(OnError.ABORT)
                                        || old.flatMap(ExternalTableDefinition::onError)
                                                .equals(Optional.of(onError))))
                .requireRefreshable(source::invalid);
        ExternalTableDefinition wanted = table.withColumns(columns, partitions(table, bound));
        return old.map(before -> reconciled(before, wanted, bound, format)).orElse(wanted);
    }

    private Location location() {
        Optional<Location> before = old.map(ExternalTableDefinition::location);
        Location location;
        try {
            location = spec.storage().isPresent() ? atUrl(spec.storage().get(), before) : inStage(before);
        } catch (FirnException e) {
            throw e.at(source.option("LOCATION"));
        }
        // The names in the registry are relative to the stage's URL or its bucket.
        if (before.filter(was -> !was.stageUrl().equals(location.stageUrl())
                        || !was.url().equals(location.url()))
                .isPresent()) {
            throw declaration.cannotAlter("the location of");
        }
        return location;
    }

    private Location inStage(Optional<Location> before) {
        Name name = spec.stage().orElseThrow(() -> source.invalid("LOCATION", "is required"));
        if (spec.storageIntegration().isPresent()) {
            throw source.invalid("STORAGE_INTEGRATION", "needs a LOCATION that is a URL");
        }
        CatalogObject<StageDefinition> stage = context.require(StageDefinition.KIND, name);
        return new Location(
                Optional.of(ObjectLink.to(
                        StageDefinition.KIND, name, before.flatMap(Location::stage), Position.NONE, context)),
                Optional.empty(),
                stage.definition().location().url(),
                Urls.relative(spec.folder()));
    }

    /** The privileges are checked even if the URL stays, as another PATTERN or format would show other data. */
    private Location atUrl(StorageSpec storage, Optional<Location> before) {
        context.rights().requireCreate(StageDefinition.KIND, declaration.name(), false);
        StageAccess access = new StageAccess(storage, spec.storageIntegration());
        access.define(Optional.empty(), source::option, context);
        StageDefinition stage = access.define(before.flatMap(Location::unnamedStage), source::option, context);
        return new Location(Optional.empty(), Optional.of(stage), storage.url(), "");
    }

    private FileFormat checked(FileFormat format, List<VirtualColumn> columns) {
        if (format instanceof FileFormat.Xml) {
            throw source.invalid("FILE_FORMAT", "of an external table cannot be XML")
                    .withRemedy("Query the stage itself.");
        } else if (columns.stream().noneMatch(VirtualColumn::readsField)) {
            FormatOptions.requireNoHeader(format, source::invalid);
        }
        return format;
    }

    private List<VirtualColumn> columns(Location location, FileFilter filter) {
        DeclaredColumns declared = new DeclaredColumns(spec, source);
        if (spec.partitionsFromPath().isPresent()) {
            if (spec.partitionType().isPresent()) {
                throw source.invalid(PathTemplate.OPTION, "cannot stand beside PARTITION_TYPE");
            }
            return source.option(PathTemplate.OPTION)
                    .locate(() -> declared.with(declared.of(
                            new PathTemplate(spec.partitionsFromPath().get()))));
        } else if (!spec.partitionType().equals(Optional.of(PartitionType.HIVE))) {
            return declared.with(List.of());
        }
        List<VirtualColumn> keys = old.filter(table -> table.is(PartitionType.HIVE))
                .map(table -> table.columns().stream()
                        .filter(column ->
                                table.readsPath(column) && table.partitionedBy().contains(column.name()))
                        .toList())
                .orElseGet(() -> hiveKeys(location, filter));
        List<VirtualColumn> columns = declared.with(keys);
        if (keys.isEmpty() && old.isEmpty() && columns.stream().noneMatch(HiveFolders::isKey)) {
            throw source.invalid("PARTITION_TYPE", "is HIVE, but no file below LOCATION is in a key=value folder")
                    .withRemedy("Declare each key as a column with a type and no expression, such as (day DATE).");
        }
        return columns;
    }

    /** Even a dry run lists the files, because the statements after it need the columns. */
    private List<VirtualColumn> hiveKeys(Location location, FileFilter filter) {
        StageFiles files = location.open(declaration.name(), context);
        int start = files.name(location.folder()).length();
        return HiveFolders.infer(files.list(location.folder()).stream()
                .map(ListingColumns::name)
                .filter(filter::holdsData)
                .map(file -> file.substring(start)));
    }

    private List<String> partitions(ExternalTableDefinition table, BoundColumns bound) {
        List<String> given = spec.partitionColumns();
        if (Set.copyOf(given).size() < given.size()) {
            throw source.invalid("PARTITION BY", "must list the names of columns, each once");
        } else if (table.is(PartitionType.USER_SPECIFIED) && given.isEmpty()) {
            throw source.invalid("PARTITION BY", "is required");
        }
        List<Column> files = FileRegistry.LISTED.stream().map(Column::of).toList();
        List<String> names = table.withPathColumns(given);
        for (int i = 0; i < names.size(); i++) {
            partitionTypes.add(bound.partition(names.get(i), table, files, source.term("PARTITION BY", i))
                    .type());
        }
        return names;
    }

    private ExternalTableDefinition reconciled(
            ExternalTableDefinition before, ExternalTableDefinition wanted, BoundColumns bound, FileFormat format) {
        Optional<BoundColumns> earlier = bindable(before, format);
        Predicate<VirtualColumn> unchanged = column -> before.column(column.name())
                .filter(was -> was.type().equals(column.type())
                        && earlier.map(all -> all.encoding(was.name()).equals(bound.encoding(column.name())))
                                .orElseGet(() -> was.expression().equals(column.expression())))
                .isPresent();
        // A new Hive key needs no column in the registry, which has all the keys of each file.
        boolean samePartitions = before.partitionType().equals(wanted.partitionType())
                && before.pathTemplate().equals(wanted.pathTemplate())
                && wanted.partitionedBy().containsAll(before.partitionedBy())
                && wanted.columns().stream()
                        .filter(column -> wanted.partitionedBy().contains(column.name()))
                        .allMatch(column -> before.partitionedBy().contains(column.name())
                                ? unchanged.test(column)
                                : wanted.readsPath(column));
        if (!samePartitions) {
            throw declaration.cannotAlter("the partitions of");
        }
        boolean sameColumns = labels(before).equals(labels(wanted))
                && wanted.columns().stream().allMatch(unchanged);
        return wanted.withColumns(sameColumns ? before.columns() : wanted.columns(), before.partitionedBy());
    }

    private static List<List<String>> labels(ExternalTableDefinition table) {
        return table.columns().stream()
                .map(column -> List.of(column.name(), column.comment()))
                .toList();
    }

    /** A stored column does not bind once a function that it calls is dropped, and altering is the way to mend it. */
    private Optional<BoundColumns> bindable(ExternalTableDefinition table, FileFormat format) {
        try {
            return Optional.of(BoundColumns.of(declaration.name(), table.columns(), format, context));
        } catch (FirnException e) {
            return Optional.empty();
        }
    }
}
