package dev.firn.engine.internal.trino;

import dev.firn.api.Field;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.iceberg.ScratchName;
import dev.firn.engine.internal.remote.RemoteWorkspace;
import dev.firn.engine.internal.remote.ScratchTable;
import dev.firn.engine.internal.remote.SharedFiles;
import dev.firn.engine.internal.trino.sql.TrinoLiterals;
import dev.firn.engine.internal.trino.sql.TrinoPlanRenderer;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.ScanSources;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.volume.spi.Uploads;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;

/**
 * One statement's use of a Trino cluster. A plan that reads a table, or many rows, runs there, over scratch tables that
 * name the very files which the embedded warehouse would read. Any other runs on the embedded warehouse, and each reads
 * what the other has materialised.
 */
final class TrinoWorkspace extends ForwardingWorkspace implements RemoteWorkspace {
    private static final int MOST_INLINE = 50;
    private static final long FILE_BYTES = 128L << 20;

    private final TrinoWarehouse warehouse;
    private final Workspace local;
    private final TrinoLink link;
    private final ScratchTables scratch;
    private final Workspace embedded;
    private final Map<Materialized, IntermediateTable> computed = new HashMap<>();
    private final Map<Materialized, IntermediateTable> uploaded = new HashMap<>();
    private final Map<Object, List<Lent>> lent = new HashMap<>();
    private boolean hasWritten;
    private int trinoSteps;
    private int embeddedSteps;

    /** A scratch table over some data files of a table, which has the fields at these ordinals. */
    private record Lent(String table, Set<Integer> ordinals) {}

    TrinoWorkspace(TrinoWarehouse warehouse, Workspace local, String queryId, String run) {
        super(local);
        this.warehouse = warehouse;
        this.local = local;
        this.embedded = new Embedded();
        this.link = new TrinoLink(warehouse, queryId, local.cancellation());
        this.scratch = new ScratchTables(warehouse, link, queryId, run);
    }

    @Override
    public Optional<Steps> steps() {
        return Optional.of(new Steps(trinoSteps, embeddedSteps));
    }

    @Override
    public boolean takes(Plan plan) {
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        return operators.stream().mapToDouble(TrinoWorkspace::rowsRead).sum()
                >= warehouse.cluster().smallStepRows();
    }

    /** A table counts as large whatever it holds, so that a query is not accepted today and refused once it has grown. */
    private static double rowsRead(Plan plan) {
        if (!(plan instanceof Plan.Scan scan)) {
            return plan instanceof Plan.Range range ? Math.max(0, range.count()) : 0;
        } else if (scan.relation() instanceof ScanSource source) {
            return source.isTable()
                    ? Double.POSITIVE_INFINITY
                    : (double) source.estimatedRows().orElse(0);
        }
        return scan.relation() instanceof Materialized rows ? rows.rowCount() : 0;
    }

    @Override
    public Rows query(Plan plan) {
        return takes(plan) ? new TrinoRows(link, cancellation(), sql(plan), plan.fields()) : embedded.query(plan);
    }

    @Override
    public Materialized materialize(Plan plan) {
        if (!takes(plan)) {
            return embedded.materialize(plan);
        }
        IntermediateTable held = compute(plan);
        Materialized rows = new Materialized(
                held.table(),
                held.fields(),
                held.files().stream().mapToLong(DataFile::recordCount).sum());
        computed.put(rows, held);
        return rows;
    }

    private IntermediateTable compute(Plan plan) {
        List<Field> fields = plan.fields();
        String query = IntermediateTable.stored(sql(plan), fields);
        ScratchName name = scratch.newName();
        String table = scratch.create(name, ScratchTable.plain(IntermediateTable.schema(fields), List.of()));
        return new IntermediateTable(table, fields, insert(name, table, query));
    }

    @Override
    public List<DataFile> fill(ScratchTable table, Plan rows) {
        String query = sql(rows);

        ScratchName name = scratch.newName();
        return insert(name, scratch.create(name, table), query);
    }

    private List<DataFile> insert(ScratchName name, String table, String query) {
        if (!hasWritten) {
            // Trino would write statistics files, which Firn does not adopt.
            execute("SET SESSION " + warehouse.inCatalog("collect_extended_statistics_on_write") + " = false");
            hasWritten = true;
        }
        return scratch.files(name, execute("INSERT INTO " + table + " " + query));
    }

    private long execute(String sql) {
        try {
            return link.execute(sql);
        } catch (SQLException e) {
            throw link.explain(e);
        }
    }

    /** Returns a plan as Trino's SQL, having made the scratch tables that it reads. */
    private String sql(Plan plan) {
        cancellation().check();
        Plan optimized = Optimizer.optimize(plan);
        TrinoPlanRenderer.check(optimized);
        Plan shared = shared(optimized);
        Map<Object, Set<Integer>> wanted = new HashMap<>();
        Plans.walk(shared, each -> {
            if (each instanceof Plan.Scan scan && scan.relation() instanceof SharedFiles files) {
                wanted.computeIfAbsent(files.identity(), unused -> new HashSet<>())
                        .addAll(scan.ordinals());
                meter().add(files.size(scan.ordinals()));
            }
        });
        String sql = TrinoPlanRenderer.render(shared, leaf -> leaf(leaf, wanted));
        trinoSteps++;
        return sql;
    }

    private Plan shared(Plan optimized) {
        return Plans.transform(
                optimized,
                each -> each instanceof Plan.Scan scan && scan.relation() instanceof ScanSource source
                        ? source.share(ScanSources.settled(scan, local), local)
                                .map(rows -> Plans.as(shared(Optimizer.optimize(rows)), scan.output()))
                                .orElse(scan)
                        : each);
    }

    private String leaf(Plan leaf, Map<Object, Set<Integer>> wanted) {
        cancellation().check();
        if (!(leaf instanceof Plan.Scan scan)) {
            return select(
                    compute(leaf.inputs().get(0)).table(),
                    IntStream.range(0, leaf.output().size()).mapToObj(i -> "f" + i));
        } else if (scan.relation() instanceof SharedFiles files) {
            Set<Integer> ordinals = wanted.getOrDefault(files.identity(), Set.copyOf(scan.ordinals()));
            return select(
                    lend(files, ordinals),
                    scan.ordinals().stream().map(files::column).map(TrinoLiterals::identifier));
        } else if (!(scan.relation() instanceof Materialized)) {
            return leaf(embedded.materialize(scan).scan(), wanted);
        }
        Materialized rows = (Materialized) scan.relation();
        String table = computed.containsKey(rows)
                ? computed.get(rows).table()
                : rows.rowCount() <= MOST_INLINE && !rows.fields().isEmpty()
                        ? inline(rows)
                        : uploaded.computeIfAbsent(rows, this::upload).table();
        return select(table, scan.ordinals().stream().map(i -> "f" + i));
    }

    private static String select(String table, Stream<String> columns) {
        String list = columns.collect(Collectors.joining(", "));
        return list.isEmpty() ? table : "(SELECT " + list + " FROM " + table + ")";
    }

    private String lend(SharedFiles files, Set<Integer> ordinals) {
        List<Lent> tables = lent.computeIfAbsent(files.identity(), unused -> new ArrayList<>());
        return tables.stream()
                .filter(each -> each.ordinals().containsAll(ordinals))
                .findFirst()
                .orElseGet(() -> {
                    Lent made = new Lent(scratch.create(scratch.newName(), files.table(ordinals)), ordinals);
                    tables.add(made);
                    return made;
                })
                .table();
    }

    private String inline(Materialized rows) {
        Plan scan = rows.scan();
        return "("
                + TrinoPlanRenderer.render(
                        Plans.of(scan.fields(), local.query(scan).toList()), leaf -> "") + ")";
    }

    private IntermediateTable upload(Materialized rows) {
        ScratchName name = scratch.newName();
        Schema schema = IntermediateTable.schema(rows.fields());
        ParquetLayout layout = new ParquetLayout(schema.asStruct(), false, List.of(), FILE_BYTES);
        String folder = name.location(warehouse.volume()) + "/data/";
        List<DataFile> files = new ArrayList<>();
        try (Uploads uploads = warehouse.volume().uploads()) {
            for (ParquetLayout.Written written :
                    local.write(IntermediateTable.stored(rows.scan()), layout, uploads.drafts(folder))) {
                String location = folder + files.size() + ".parquet";
                uploads.publish(Map.of(written.path(), location));
                files.add(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(location)
                        .withFileSizeInBytes(written.bytes())
                        .withRecordCount(written.rowCount())
                        .build());
            }
            uploads.finish();
        }
        return new IntermediateTable(scratch.create(name, ScratchTable.plain(schema, files)), rows.fields(), files);
    }

    /** Returns a plan for the embedded warehouse, which reads copies of what the cluster has materialised. */
    private Plan fetched(Plan plan) {
        embeddedSteps++;
        return Plans.transform(plan, each -> {
            if (!(each instanceof Plan.Scan scan
                    && scan.relation() instanceof Materialized rows
                    && computed.containsKey(rows))) {
                return each;
            }
            IntermediateTable held = computed.get(rows);
            List<String> files = held.files().stream().map(DataFile::location).toList();
            return files.isEmpty()
                    ? Plans.empty(scan.output())
                    : held.read(scan, hold(warehouse.volume().fetch(files)).paths());
        });
    }

    @Override
    public List<ParquetLayout.Written> write(Plan plan, ParquetLayout layout, Path folder) {
        return embedded.write(plan, layout, folder);
    }

    @Override
    public Workspace embedded() {
        return embedded;
    }

    @Override
    public void close() {
        link.close();
        scratch.close();
    }

    /** The same workspace, with every plan on the embedded warehouse. */
    private final class Embedded extends ForwardingWorkspace {
        Embedded() {
            super(local);
        }

        @Override
        public Rows query(Plan plan) {
            return local.query(fetched(plan));
        }

        @Override
        public Materialized materialize(Plan plan) {
            return local.materialize(fetched(plan));
        }

        @Override
        public List<ParquetLayout.Written> write(Plan plan, ParquetLayout layout, Path folder) {
            return local.write(fetched(plan), layout, folder);
        }

        @Override
        public void close() {
            TrinoWorkspace.this.close();
        }
    }
}
