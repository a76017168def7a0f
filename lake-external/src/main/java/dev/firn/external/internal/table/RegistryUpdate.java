package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.FileRegistration;
import dev.firn.external.FileRegistration.Status;
import dev.firn.external.internal.load.OpenFiles;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.statement.spi.StatementContext;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Urls;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One change to the registry of an external table. If no file differs, it makes no snapshot. In a dry run it checks its
 * arguments, and looks at neither the registry nor the stage.
 */
final class RegistryUpdate {
    private static final int MAX_FAILURES = 100;

    private final OpenExternalTable table;
    private final StatementContext context;
    private final FileRegistry registry;
    private final FileFilter filter;
    private final String location;
    private final Optional<PathTemplate> template;
    private final List<VirtualColumn> pathColumns;
    private final Map<String, Row> added = new LinkedHashMap<>();
    private final List<String> removed = new ArrayList<>();
    private final SortedMap<String, FileRegistration> outcomes = new TreeMap<>();
    private final Map<String, Row> found = new HashMap<>();
    private Map<String, FileRegistry.Entry> registered = Map.of();
    private final OpenFiles openFiles = new OpenFiles();
    private int failures;

    RegistryUpdate(CatalogObject<ExternalTableDefinition> object, StatementContext context) {
        this.table = OpenExternalTable.forListing(object, context);
        this.context = context;
        this.registry = new FileRegistry(object, context);
        this.filter = new FileFilter(object.definition().pattern());
        this.location = table.files().name(path(""));
        this.template = object.definition().pathTemplate().map(PathTemplate::new);
        this.pathColumns = object.definition().columns().stream()
                .filter(object.definition()::readsPath)
                .toList();
    }

    List<FileRegistration> refresh(String folder) {
        refuseIfManual("REFRESH");
        compare(folder, Optional.empty());
        return recorded(finish());
    }

    /** Refreshes the files at some paths, or all files. The caller passes the outcomes worth keeping to {@link #recorded}. */
    List<FileRegistration> catchUp(Optional<List<String>> paths) {
        if (paths.isEmpty()) {
            compare("", Optional.empty());
        } else {
            lookUp(paths.get()).forEach((name, path) -> {
                Optional<Row> file = filter.holdsData(name) ? table.files().find(path) : Optional.empty();
                file.ifPresent(present -> register(present, Optional.empty()));
                if (file.isEmpty() && registered.containsKey(name)) {
                    unregister(name);
                }
            });
        }
        return finish();
    }

    List<FileRegistration> add(List<String> paths) {
        refuseIfManual("ADD FILES");
        lookUp(paths).forEach((name, path) -> {
            if (filter.holdsData(name)) {
                report(name, Status.REGISTER_SKIPPED, "File is registered already.");
                table.files()
                        .find(path)
                        .ifPresentOrElse(
                                file -> register(file, Optional.empty()),
                                () -> report(name, Status.REGISTER_FAILED, "File does not exist."));
            } else {
                report(name, Status.REGISTER_SKIPPED, "File is a marker, or does not match PATTERN.");
            }
        });
        return recorded(finish());
    }

    List<FileRegistration> remove(List<String> paths) {
        refuseIfManual("REMOVE FILES");
        for (String name : lookUp(paths).keySet()) {
            if (registered.containsKey(name)) {
                unregister(name);
            } else {
                report(name, Status.UNREGISTER_FAILED, "File is not registered.");
            }
        }
        return recorded(finish());
    }

    /** Drops the registered files that PATTERN does not match, without listing the stage. */
    List<FileRegistration> removeUnmatched() {
        registry.below("").keySet().stream()
                .filter(name -> !filter.holdsData(name))
                .forEach(this::unregister);
        return recorded(finish());
    }

    /** Registers the files of a folder with a value for each partition column. A repeat refreshes the folder. */
    List<FileRegistration> addPartition(Map<String, String> values, String folder) {
        requireManual("ADD PARTITION");
        Optional<String> json = Optional.of(json(values));
        // A value that its column cannot take is the statement's fault, even if the folder is empty.
        context.workspace()
                .materialize(withPartitions(List.of(
                        listed(ListingColumns.row(new StoredFile("", 0, "", Instant.EPOCH), ""), json))));
        compare(folder, json);
        registered.forEach((name, entry) -> {
            if (!entry.values().equals(json)) {
                throw ErrorCode.OBJECT_EXISTS
                        .error("File " + name + " is in the partition "
                                + entry.values().orElse("") + " already")
                        .on(table.object().name())
                        .withRemedy("Drop that partition first.");
            }
        });
        return recorded(finish());
    }

    List<FileRegistration> dropPartition(String folder) {
        requireManual("DROP PARTITION");
        String below = table.files().name(path(Urls.asFolder(folder)));
        if (!context.isDryRun()) {
            registry.below(below).keySet().forEach(this::unregister);
        }
        return recorded(finish());
    }

    /** Adds outcomes of this change to the table's history. */
    List<FileRegistration> recorded(List<FileRegistration> some) {
        RegistrationHistory.append(
                table.object(),
                some,
                name -> Optional.ofNullable(found.get(name)).map(row -> ListingColumns.file(row, "")),
                context);
        return some;
    }

    private void refuseIfManual(String action) {
        if (table.definition().is(PartitionType.USER_SPECIFIED)) {
            throw table.object()
                    .error(ErrorCode.INVALID_STATEMENT, "has user-specified partitions, so it takes no " + action)
                    .withRemedy("Use ADD PARTITION and DROP PARTITION.");
        }
    }

    private void requireManual(String action) {
        if (!table.definition().is(PartitionType.USER_SPECIFIED)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(action + " needs PARTITION_TYPE = USER_SPECIFIED, which "
                            + table.object().name() + " does not have")
                    .on(table.object().name())
                    .withRemedy("Use REFRESH.");
        }
    }

    /** Compares the registry with a listing. It reads the registry first, so a file registered meanwhile is a conflict, not a removal. */
    private void compare(String folder, Optional<String> values) {
        String prefix = path(Urls.asFolder(folder));
        String below = table.files().name(prefix);
        if (context.isDryRun()) {
            return;
        }
        registered = registry.below(below);
        Set<String> gone = new HashSet<>(registered.keySet());
        for (Row file : table.files().list(prefix)) {
            if (filter.holdsData(ListingColumns.name(file))) {
                gone.remove(ListingColumns.name(file));
                register(file, values);
            }
        }
        gone.forEach(this::unregister);
    }

    /** Reads what is registered of some files, and returns their paths in the stage by their names. */
    private Map<String, String> lookUp(List<String> paths) {
        Map<String, String> byName = new LinkedHashMap<>();
        paths.stream().map(this::path).forEach(path -> byName.put(table.files().name(path), path));
        if (context.isDryRun()) {
            return Map.of();
        }
        registered = registry.named(byName.keySet());
        return byName;
    }

    /** Returns a path in the stage. Snowflake's scripts write paths below LOCATION both with and without a leading slash. */
    private String path(String belowLocation) {
        return table.definition().location().folder() + belowLocation.replaceFirst("^/", "");
    }

    private void register(Row file, Optional<String> given) {
        String name = ListingColumns.name(file);
        FileRegistry.Entry known = registered.get(name);
        if (known != null && known.etag().equals(ListingColumns.file(file, "").etag())) {
            return;
        } else if (!table.files().isInternal()
                && openFiles.isUnfinished(table.files().file(file))) {
            report(name, Status.REGISTER_SKIPPED, OpenFiles.UNFINISHED);
            return;
        } else if (known != null) {
            removed.add(name);
        }
        found.put(name, file);
        report(name, known == null ? Status.REGISTERED_NEW : Status.REGISTERED_UPDATE, "File registered successfully.");
        try {
            added.put(
                    name,
                    listed(
                            file,
                            template.isPresent() || table.definition().is(PartitionType.HIVE)
                                    ? Optional.of(pathValues(name))
                                    : given));
        } catch (FirnException e) {
            fail(name, e);
        }
    }

    private String pathValues(String name) {
        String path = name.substring(location.length());
        Map<String, String> values = template.map(each -> each.values(path)).orElseGet(() -> HiveFolders.values(path));
        values.values().removeIf(String::isEmpty);
        for (VirtualColumn key : pathColumns) {
            String value = values.get(HiveFolders.key(key.name()));
            if (value != null && !HiveFolders.holds(key.type(), value)) {
                throw ErrorCode.INVALID_CAST.error(
                        "'" + value + "' is not a value of " + Name.quote(key.name()) + ", which is " + key.type());
            }
        }
        return json(values);
    }

    private static String json(Map<String, String> values) {
        return Json.text(Json.newObject(values));
    }

    private static Row listed(Row file, Optional<String> partition) {
        List<@Nullable Object> values = new ArrayList<>(file.values());
        values.add(partition.orElse(null));
        return new Row(FileRegistry.LISTED, values);
    }

    private void unregister(String name) {
        removed.add(name);
        report(name, Status.UNREGISTERED, "File unregistered successfully.");
    }

    private void report(String name, Status status, String description) {
        outcomes.put(name, new FileRegistration(name, status, description));
    }

    private List<FileRegistration> finish() {
        List<Materialized> accepted = havingPartitions(List.copyOf(added.values()));
        if (!accepted.isEmpty() || !removed.isEmpty()) {
            List<Plan> parts = accepted.stream().<Plan>map(Materialized::scan).toList();
            registry.change(removed, parts.isEmpty() ? withPartitions(List.of()) : Plans.unionAll(parts));
        }
        return List.copyOf(outcomes.values());
    }

    /** Finds the files whose paths fail a partition expression by halving, as the warehouse reports only the first. */
    private List<Materialized> havingPartitions(List<Row> files) {
        try {
            return files.isEmpty() ? List.of() : List.of(context.workspace().materialize(withPartitions(files)));
        } catch (FirnException e) {
            if (!e.sqlState().startsWith("22")) {
                throw e;
            } else if (files.size() == 1) {
                fail(ListingColumns.name(files.get(0)), e);
                return List.of();
            }
        }
        List<Materialized> accepted = new ArrayList<>(havingPartitions(files.subList(0, files.size() / 2)));
        accepted.addAll(havingPartitions(files.subList(files.size() / 2, files.size())));
        return accepted;
    }

    private void fail(String name, FirnException cause) {
        if (++failures > MAX_FAILURES) {
            throw cause.code()
                    .error("The paths of over " + MAX_FAILURES + " files give no partition, such as " + name + ": "
                            + cause.problem())
                    .on(table.object().name())
                    .withRemedy("Correct the partition columns, or leave such files out with PATTERN.");
        }
        report(name, Status.REGISTER_FAILED, "Its path gives no partition: " + cause.problem() + ".");
    }

    private Plan withPartitions(List<Row> files) {
        Plan listed =
                context.workspace().load(FileRegistry.LISTED, files.iterator()).scan();
        ExternalTableDefinition definition = table.definition();
        return Plans.extend(
                listed,
                definition.partitionedBy().stream()
                        .map(column -> Assignment.of(
                                column, table.columns().partition(column, definition, listed.output(), Position.NONE)))
                        .toList());
    }
}
