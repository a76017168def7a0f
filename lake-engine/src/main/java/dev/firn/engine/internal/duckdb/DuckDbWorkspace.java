package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.engine.internal.duckdb.rewrite.DeepExpressions;
import dev.firn.engine.internal.duckdb.rewrite.EmptyInputs;
import dev.firn.engine.internal.duckdb.rewrite.NarrowArithmetic;
import dev.firn.engine.internal.duckdb.rewrite.ProjectionMerge;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.scan.ScanSources;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.ScanMeter;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.volume.spi.CachedCopies;
import dev.firn.volume.spi.HeldFiles;
import dev.firn.volume.spi.file.Folders;
import dev.firn.volume.spi.file.LostCopyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A connection of its own to DuckDB. What it materialises are temporary tables, with columns f0, f1 and so on. */
final class DuckDbWorkspace implements Workspace {
    private static final int MOST_INLINE = 16;

    private final DuckDbWarehouse warehouse;
    private final Cancellation cancellation;
    private final Deque<AutoCloseable> held = new ArrayDeque<>();

    /** Those of the held things that are copies in the cache. */
    private final List<CachedCopies> files = new ArrayList<>();

    private final ScanMeter meter = new ScanMeter();
    private @Nullable DuckDbLink link;
    private int tables;
    private final long scratchLosses;

    /** Loaded rows that are too few to be worth a table, by the name that they would have had. */
    private final Map<String, Plan> inline = new HashMap<>();

    DuckDbWorkspace(DuckDbWarehouse warehouse, Cancellation cancellation) {
        this.warehouse = warehouse;
        this.cancellation = cancellation;
        this.scratchLosses = warehouse.scratchLosses();
    }

    private DuckDbLink link() {
        if (link == null) {
            link = new DuckDbLink(warehouse, cancellation);
        }
        return link;
    }

    /** Returns a plan as DuckDB is to run it. */
    private Plan resolved(Plan plan) {
        cancellation.check();
        Plan local = ScanSources.resolve(Plans.transform(plan, EmptyInputs::removed), this);
        return DeepExpressions.apply(Plans.transform(
                NarrowArithmetic.apply(local), each -> ProjectionMerge.merged(inlined(EmptyInputs.removed(each)))));
    }

    private DuckDbPlanRenderer renderer() {
        return new DuckDbPlanRenderer(this, link().calls());
    }

    private Plan inlined(Plan plan) {
        if (plan instanceof Plan.Scan scan
                && scan.relation() instanceof Materialized rows
                && inline.containsKey(rows.name())) {
            Plan all = inline.get(rows.name());
            return Plans.as(Plans.selectAt(all, scan.ordinals()), scan.output());
        }
        return plan;
    }

    /** Returns the list that names a plan's columns f0, f1 and so on. */
    static String numbered(int columns) {
        return columns == 0
                ? ""
                : IntStream.range(0, columns).mapToObj(i -> "f" + i).collect(Collectors.joining(", ", "(", ")"));
    }

    @Override
    public Rows query(Plan plan) {
        List<Field> fields = plan.fields();
        int before = files.size();
        Plan resolved = resolved(plan);
        if (EmptyInputs.isEmpty(resolved)) {
            return InMemoryRows.of(fields, List.of());
        }
        String sql = renderer()
                .statement(
                        resolved,
                        (i, column) -> DuckDbEncoding.of(fields.get(i).type()).encode(column) + " AS f" + i);
        try {
            return new DuckDbRows(link(), sql, fields, List.copyOf(files.subList(before, files.size())));
        } catch (SQLException e) {
            throw link().explain(e);
        }
    }

    @Override
    public Materialized materialize(Plan plan) {
        Plan resolved = resolved(plan);
        List<Field> fields = plan.fields();
        if (EmptyInputs.isEmpty(resolved)) {
            return load(fields, Collections.emptyIterator());
        }
        String query = renderer().statement(resolved);
        String name = "m" + ++tables;
        try (Statement statement = link().run("CREATE TEMP TABLE " + name + numbered(fields.size()) + " AS " + query)) {
            return new Materialized(name, fields, statement.getLargeUpdateCount());
        } catch (SQLException e) {
            throw link().explain(e);
        }
    }

    @Override
    public Materialized load(List<Field> fields, Iterator<Row> rows) {
        List<Row> first = new ArrayList<>();
        while (first.size() < MOST_INLINE && rows.hasNext()) {
            first.add(rows.next());
        }
        if (rows.hasNext() || !first.stream().allMatch(DuckDbWorkspace::isPlain)) {
            return table(fields, first, rows);
        }
        Materialized few = new Materialized("m" + ++tables, fields, first.size());
        inline.put(few.name(), Plans.of(fields, first));
        return few;
    }

    private static boolean isPlain(Row row) {
        return row.values().stream()
                .allMatch(value -> value instanceof Long || (value instanceof String text && text.length() < 1000));
    }

    private Materialized table(List<Field> fields, List<Row> first, Iterator<Row> rest) {
        List<DuckDbEncoding> encodings = fields.stream()
                .map(field -> DuckDbEncoding.of(field.type().widened()))
                .toList();
        String name = "m" + ++tables;
        String columns = each(encodings, i -> "w" + i + " " + encodings.get(i).wireType());
        String decoded = each(encodings, i -> encodings.get(i).decode("w" + i) + " AS f" + i);
        try {
            link().run("CREATE TEMP TABLE w" + name + " (" + columns + "); CREATE TEMP VIEW " + name + " AS SELECT "
                            + decoded + " FROM w" + name)
                    .close();
            return new Materialized(name, fields, RowLoader.load(link(), "w" + name, encodings, first, rest));
        } catch (SQLException e) {
            throw link().explain(e);
        }
    }

    private static String each(List<DuckDbEncoding> columns, IntFunction<String> sql) {
        return IntStream.range(0, columns.size()).mapToObj(sql).collect(Collectors.joining(", "));
    }

    @Override
    public List<ParquetLayout.Written> write(Plan plan, ParquetLayout layout, Path folder) {
        Plan resolved = resolved(ParquetWriting.storable(plan, layout));
        if (EmptyInputs.isEmpty(resolved)) {
            return List.of();
        }
        String query = renderer().statement(resolved);
        try {
            List<ParquetLayout.Written> written = new ParquetWriting(layout)
                    .write(link(), query, plan.output().size(), folder);
            requireIntact();
            return written;
        } catch (SQLException e) {
            throw link().explain(e);
        }
    }

    @Override
    public Path scratchFolder() {
        try {
            Path folder = Files.createTempDirectory(warehouse.scratch(), "work");
            hold(() -> Folders.discard(folder));
            return folder;
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot make a scratch folder")
                    .causedBy(e);
        }
    }

    @Override
    public <T extends AutoCloseable> T hold(T resource) {
        held.push(resource);
        if (resource instanceof HeldFiles local && !local.copies().isEmpty()) {
            files.add(local.copies());
        }
        return resource;
    }

    @Override
    public void requireIntact() {
        if (scratchLosses != warehouse.scratchLosses() || !files.stream().allMatch(CachedCopies::isIntact)) {
            throw lostFiles();
        }
    }

    static FirnException lostFiles() {
        return ErrorCode.STORAGE_FAILURE
                .error("Files in the cache or the scratch folder were deleted or changed while they were in use")
                .withRemedy("Try again.")
                .causedBy(new LostCopyException());
    }

    @Override
    public Cancellation cancellation() {
        return cancellation;
    }

    @Override
    public int threads() {
        return warehouse.threads();
    }

    @Override
    public ScanMeter meter() {
        return meter;
    }

    /** DuckDB lets go of the files before their leases end. */
    @Override
    public void close() {
        if (link != null) {
            held.push(link);
            link = null;
        }
        RuntimeException failure = null;
        while (!held.isEmpty()) {
            try {
                held.pop().close();
            } catch (Exception e) {
                failure = ErrorCode.STORAGE_FAILURE
                        .error("Cannot free a statement's scratch space")
                        .causedBy(e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
