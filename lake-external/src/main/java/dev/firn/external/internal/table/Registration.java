package dev.firn.external.internal.table;

import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.external.FileRegistration;
import dev.firn.external.FileRegistration.Status;
import dev.firn.external.internal.read.FileColumns;
import dev.firn.external.internal.stage.FileFilter;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import dev.firn.volume.internal.Urls;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One change to the registry of an external table. If no file differs, it makes no snapshot. */
final class Registration {
    private static final int MAX_FAILURES = 100;

    private final OpenTable table;
    private final Workspace workspace;
    private final FileRegistry registry;
    private final FileFilter filter;
    private final Map<String, String> registered;
    private final List<Row> added = new ArrayList<>();
    private final List<String> removed = new ArrayList<>();
    private final SortedMap<String, FileRegistration> outcomes = new TreeMap<>();
    private int failures;

    Registration(CatalogObject<TableDefinition> object, StatementContext context) {
        this.table = OpenTable.of(object, context);
        this.workspace = context.workspace();
        this.registry = new FileRegistry(object, context);
        this.filter = new FileFilter(object.definition().pattern());
        this.registered = registry.versions();
    }

    List<FileRegistration> refresh(String folder) {
        String prefix = path(Urls.asFolder(folder));
        Set<String> present = new HashSet<>();
        for (Row file : table.files().list(prefix)) {
            if (filter.holdsData(FileColumns.name(file))) {
                present.add(FileColumns.name(file));
                register(file);
            }
        }
        String below = table.files().name(prefix);
        registered.keySet().stream()
                .filter(name -> name.startsWith(below) && !present.contains(name))
                .forEach(this::unregister);
        return finish();
    }

    List<FileRegistration> add(List<String> paths) {
        for (String path : new LinkedHashSet<>(paths)) {
            String name = table.files().name(path(path));
            if (filter.holdsData(name)) {
                report(name, Status.REGISTER_SKIPPED, "File is registered already.");
                table.files()
                        .find(path(path))
                        .ifPresentOrElse(
                                this::register, () -> report(name, Status.REGISTER_FAILED, "File does not exist."));
            } else {
                report(name, Status.REGISTER_SKIPPED, "File is a marker, or does not match PATTERN.");
            }
        }
        return finish();
    }

    List<FileRegistration> remove(List<String> paths) {
        for (String path : new LinkedHashSet<>(paths)) {
            String name = table.files().name(path(path));
            if (registered.containsKey(name)) {
                unregister(name);
            } else {
                report(name, Status.UNREGISTER_FAILED, "File is not registered.");
            }
        }
        return finish();
    }

    /** Snowflake's scripts write these paths both with and without a leading slash. */
    private String path(String belowLocation) {
        return table.definition().location().folder() + belowLocation.replaceFirst("^/", "");
    }

    private void register(Row file) {
        String name = FileColumns.name(file);
        String known = registered.get(name);
        if (known == null) {
            added.add(file);
            report(name, Status.REGISTERED_NEW, "File registered successfully.");
        } else if (!known.equals(FileColumns.file(file, "").etag())) {
            removed.add(name);
            added.add(file);
            report(name, Status.REGISTERED_UPDATE, "File registered successfully.");
        }
    }

    private void unregister(String name) {
        removed.add(name);
        report(name, Status.UNREGISTERED, "File unregistered successfully.");
    }

    private void report(String name, Status status, String description) {
        outcomes.put(name, new FileRegistration(name, status, description));
    }

    private List<FileRegistration> finish() {
        List<Row> accepted = table.definition().partitionedBy().isEmpty() ? added : havingPartitions(added);
        if (!accepted.isEmpty() || !removed.isEmpty()) {
            registry.change(removed, withPartitions(accepted));
        }
        return List.copyOf(outcomes.values());
    }

    /** Finds the files whose paths fail a partition expression by halving, as the warehouse reports only the first. */
    private List<Row> havingPartitions(List<Row> files) {
        try {
            if (!files.isEmpty()) {
                workspace.materialize(withPartitions(files));
            }
            return files;
        } catch (FirnException e) {
            boolean badValue = e.sqlState().startsWith("22");
            if (!badValue || failures > MAX_FAILURES) {
                throw e;
            }
            if (files.size() == 1) {
                fail(FileColumns.name(files.get(0)), e);
                return List.of();
            }
            List<Row> accepted = new ArrayList<>(havingPartitions(files.subList(0, files.size() / 2)));
            accepted.addAll(havingPartitions(files.subList(files.size() / 2, files.size())));
            return accepted;
        }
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
        Plan listed = workspace.load(FileColumns.ALL, files.iterator()).scan();
        Column name = FileColumns.find(listed.output(), FileColumns.NAME);
        return Plans.extend(
                listed,
                table.definition().partitionedBy().stream()
                        .map(column -> Assignment.of(column, table.formulas().partition(column, name, Position.NONE)))
                        .toList());
    }
}
