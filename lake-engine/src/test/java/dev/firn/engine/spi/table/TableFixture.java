package dev.firn.engine.spi.table;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.internal.metastore.SqliteMetastore;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.open.CatalogOpener;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.duckdb.DuckDbWarehouse;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One table in a new lakehouse, and a warehouse to read and write it. */
abstract class TableFixture {
    private static final Name NAME = Name.of("MAIN", "PUBLIC", "T");
    private static Warehouse warehouse;

    /** The Parquet files that have been opened. */
    final Set<String> opened = ConcurrentHashMap.newKeySet();

    Workspace workspace;
    List<HiddenColumn> hidden = List.of();
    ObjectKind<Kinds.Table> kind = Kinds.TABLE;
    private Metastore metastore;
    private OpenVolumes volumes;
    private Catalog catalog;

    @BeforeAll
    static void openWarehouse(@TempDir Path scratch) {
        warehouse = new DuckDbWarehouse(new DuckDbLimits(Optional.empty(), Optional.of(2), scratch, Optional.empty()));
    }

    @AfterAll
    static void closeWarehouse() {
        warehouse.close();
    }

    @BeforeEach
    void openLakehouse(@TempDir Path folder) {
        metastore = SqliteMetastore.open(folder.resolve("metastore.db"));
        volumes = new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 1 << 20), operation -> {
            if (operation.kind() == FileOperation.Kind.READ
                    && operation.location().endsWith(".parquet")) {
                opened.add(operation.location());
            }
        });
        StorageLocation location = StorageLocation.local(folder.resolve("k=9 [1]"));
        catalog = CatalogOpener.open(metastore, volumes, Clock.systemUTC(), Secrets.withKey("test"), location);
        workspace = warehouse.open(new Cancellation());
    }

    @AfterEach
    void closeLakehouse() {
        workspace.close();
        volumes.close();
        metastore.close();
    }

    void create(TableLayout layout, TableColumn... columns) {
        catalog.autocommit(
                Kinds.SYSADMIN,
                t -> t.tables()
                        .create(t.objects().create(kind, NAME, new Kinds.Table(true)), List.of(columns), layout));
    }

    IcebergTable table() {
        return catalog.autocommit(Kinds.SYSADMIN, TableFixture::load);
    }

    private static IcebergTable load(Transaction transaction) {
        return transaction.tables().load(transaction.objects().requireAny(Kinds.TABLE, NAME));
    }

    TableSource source() {
        return TableSource.of(table()).withHidden(hidden);
    }

    /** Commits operations of Iceberg's own, as another engine might. */
    void alter(TableChange change) {
        catalog.autocommit(Kinds.SYSADMIN, t -> t.tables().change(load(t), change));
    }

    void write(BiConsumer<TableWriter, Plan.Scan> work) {
        catalog.autocommit(Kinds.SYSADMIN, t -> {
            TableSource target = TableSource.of(load(t)).withHidden(hidden).withAddresses();
            TableWriter writer = new TableWriter(target, t, workspace);
            work.accept(writer, Plan.Scan.of(target));
            return writer.stage();
        });
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    Plan plan(List<List<Object>> rows) {
        List<Field> fields = source().fields();
        return Plans.of(fields, rows.stream().map(row -> new Row(fields, row)).toList());
    }

    void insert(List<List<Object>> rows) {
        write((writer, scan) -> writer.insert(plan(rows)));
    }

    /** Inserts one file of rows that have one column. */
    void insertValues(Object... values) {
        insert(Stream.of(values).map(value -> row(value)).toList());
    }

    /** Deletes the rows whose first column passes a test. */
    void delete(Function<Expr, Expr> test) {
        write((writer, scan) -> {
            int width = scan.output().size();
            writer.delete(Plans.select(where(scan, test), scan.output().subList(width - 2, width)));
        });
    }

    static Plan where(Plan.Scan scan, Function<Expr, Expr> test) {
        return Plans.filter(scan, test.apply(scan.output().get(0).reference()));
    }

    List<String> rows(Relation relation) {
        return rows(Plan.Scan.of(relation));
    }

    List<String> rows(Plan plan) {
        return workspace.query(plan).toList().stream()
                .map(Row::toString)
                .sorted()
                .toList();
    }
}
