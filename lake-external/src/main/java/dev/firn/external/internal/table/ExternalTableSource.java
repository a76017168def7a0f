package dev.firn.external.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.engine.spi.scan.FileCounts;
import dev.firn.engine.spi.scan.LostFiles;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.scan.VersionedSource.Changes;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.OnError;
import dev.firn.external.internal.read.FileReader;
import dev.firn.external.internal.read.FileScan;
import dev.firn.external.internal.read.Rejection;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An external table at one version of its registry. Its changes are the rows of the files registered since. */
final class ExternalTableSource implements VersionedSource {
    private final OpenExternalTable table;
    private final TableSource registry;

    private ExternalTableSource(OpenExternalTable table, TableSource registry) {
        this.table = table;
        this.registry = registry;
    }

    static ExternalTableSource open(
            CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        if (moment.isPresent()) {
            throw ErrorCode.WRONG_OBJECT_KIND
                    .error(object.title() + " has no Time Travel")
                    .at(moment.get().clause().position());
        }
        OpenExternalTable table =
                OpenExternalTable.of(context.objects().as(ExternalTableDefinition.KIND, object), context);
        return new ExternalTableSource(
                table, TableSource.of(context.transaction().tables().load(object)));
    }

    @Override
    public String name() {
        return table.object().name().toString();
    }

    @Override
    public List<Field> fields() {
        return table.columns().columns().stream().map(Column::field).toList();
    }

    @Override
    public int visibleFields() {
        return 1 + table.definition().columns().size();
    }

    @Override
    public String objectId() {
        return table.object().id();
    }

    @Override
    public long version() {
        return registry.version();
    }

    /** Includes the format, because the same files give other rows once it is altered. */
    @Override
    public String identity(int ordinal) {
        BoundColumns formulas = table.columns();
        Map<String, Object> options = new TreeMap<>(table.format().properties());
        return formulas.encoding(formulas.columns().get(ordinal))
                + table.format().type()
                + options
                + leniency();
    }

    @Override
    public Optional<String> rowCountIdentity() {
        return Optional.of(identity(0));
    }

    /** Returns ON_ERROR and the meaning of every column if bad records are left out, as any column can then reject a row. */
    private String leniency() {
        BoundColumns formulas = table.columns();
        return lenient()
                .map(onError -> onError
                        + formulas.columns().stream().map(formulas::encoding).collect(Collectors.joining()))
                .orElse("");
    }

    private Optional<OnError> lenient() {
        return table.definition().onError().filter(onError -> !onError.equals(OnError.ABORT));
    }

    @Override
    public Optional<Relation> at(long version) {
        return registry.atSnapshot(version).map(earlier -> new ExternalTableSource(table, earlier));
    }

    /** The rows of a file that was removed or overwritten can no longer be read, so the changes are then unknown. */
    @Override
    public Optional<Changes> changesSince(long version, Workspace workspace) {
        return registry.changesSince(version)
                .filter(changes -> changes.removed().isEmpty()
                        || workspace
                                        .materialize(net(changes.removed(), changes.added()))
                                        .rowCount()
                                == 0)
                .map(this::newFiles);
    }

    @Override
    public boolean mayLoseFiles() {
        return true;
    }

    @Override
    public Optional<LostFiles> lostSince(long version, Workspace workspace) {
        return registry.atSnapshot(version).map(earlier -> {
            Changes changes = registry.changesSince(version).orElseThrow();
            Materialized gone = workspace.materialize(net(changes.removed(), changes.added()));
            List<String> names = fields().stream().map(Field::name).toList();
            List<Integer> ordinals =
                    Lists.append(table.definition().partitionedBy(), ListingColumns.NAME.name()).stream()
                            .map(names::indexOf)
                            .toList();
            Plan files = gone.scan();
            return new LostFiles(
                    ordinals,
                    new Plan.Project(
                            files, assignments(ordinals, files, table.columns().records())),
                    new Part(() -> Plans.exceptAll(FileRegistry.files(earlier), gone.scan())),
                    newFiles(changes));
        });
    }

    /**
     * Returns the files on one side of the registry's change that are not on the other. One that compaction moved, or
     * that was dropped and registered again, is on both.
     */
    private Plan net(Optional<Relation> side, Optional<Relation> other) {
        Plan files = side.map(FileRegistry::files)
                .orElseGet(() -> Plans.empty(FileRegistry.files(registry).output()));
        return other.map(less -> Plans.exceptAll(files, FileRegistry.files(less)))
                .orElse(files);
    }

    /** A file that was overwritten counts as new, and one that has gone again is left out. */
    @Override
    public Optional<Changes> insertionsSince(long version) {
        return registry.changesSince(version).map(this::newFiles);
    }

    private Changes newFiles(Changes registered) {
        return new Changes(
                registered.added().map(added -> new Part(() -> net(registered.added(), registered.removed()))),
                Optional.empty());
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        return read(scan, FileRegistry.files(registry), workspace);
    }

    @Override
    public Optional<FileCounts> countFiles(Plan.Scan scan, Workspace workspace) {
        Plan files = FileRegistry.files(registry);
        RecordColumns records = table.columns().records();
        return Optional.of(fileScan().count(scan, files, formulas(scan, files, records), workspace));
    }

    private Plan read(Plan.Scan scan, Plan files, Workspace workspace) {
        RecordColumns records = table.columns().records();
        return lenient()
                .map(onError -> sift(scan, files, workspace).accepted(onError))
                .orElseGet(() -> fileScan().read(scan, files, records, formulas(scan, files, records), workspace));
    }

    /** Reads every file, and returns the records that are malformed, or for which a column has no value. */
    List<Rejection> badRecords(Workspace workspace) {
        return sift(new Plan.Scan(this, List.of(), List.of(), List.of()), FileRegistry.files(registry), workspace)
                .rejected();
    }

    private BadRecordFilter sift(Plan.Scan scan, Plan files, Workspace workspace) {
        RecordColumns records = table.columns().records();
        List<LocalCopy> copies = fileScan().open(scan, files, formulas(scan, files, records), workspace);
        return new BadRecordFilter(
                FileReader.lenient(table.format(), RecordLayout.FREE, copies, Long.MAX_VALUE, workspace),
                files.output(),
                records,
                assignments(scan.ordinals(), files, records),
                assignments(IntStream.range(1, visibleFields()).boxed().toList(), files, records),
                workspace);
    }

    private FileScan fileScan() {
        return table.files().scan(table.format(), "Run ALTER EXTERNAL TABLE " + name() + " REFRESH.");
    }

    private List<Expr> formulas(Plan.Scan scan, Plan files, RecordColumns records) {
        return assignments(scan.ordinals(), files, records).stream()
                .map(Assignment::value)
                .toList();
    }

    private List<Assignment> assignments(List<Integer> ordinals, Plan files, RecordColumns records) {
        List<Column> metadata = new ArrayList<>(records.metadata(files.output()));
        metadata.add(FileRegistry.values(files.output()));
        return ordinals.stream()
                .map(table.columns().columns()::get)
                .map(column -> {
                    int partition = table.definition().partitionedBy().indexOf(column.name());
                    return Assignment.of(
                            column.name(),
                            partition >= 0
                                    ? files.output()
                                            .get(FileRegistry.LISTED.size() + partition)
                                            .reference()
                                    : table.columns().formula(column, records.part(RecordColumns.WHOLE), metadata));
                })
                .toList();
    }

    /** The rows of some of the registered files. */
    private final class Part implements ScanSource {
        private final Supplier<Plan> files;

        Part(Supplier<Plan> files) {
            this.files = files;
        }

        @Override
        public String name() {
            return "new files of " + ExternalTableSource.this.name();
        }

        @Override
        public List<Field> fields() {
            return ExternalTableSource.this.fields();
        }

        @Override
        public int visibleFields() {
            return ExternalTableSource.this.visibleFields();
        }

        @Override
        public Plan read(Plan.Scan scan, Workspace workspace) {
            return ExternalTableSource.this.read(scan, files.get(), workspace);
        }
    }
}
