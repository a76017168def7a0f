package dev.firn.it.bench;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.TypedTable;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Appends a million Java records to a table on the local disk, and reads them back as a list of records. DuckDB's side is
 * written by hand for each record class: its appender fills a table in memory, which COPY writes as Parquet, and its JDBC
 * result over that file is mapped with the typed getters.
 *
 * <p>The system properties are {@code records} (1000000), {@code runs} (9), {@code shapes} (all of them) and
 * {@code timestamp}, the type of the column for an instant (TIMESTAMP_LTZ).
 */
final class RecordsBenchmark implements Benchmark {
    private static final double TARGET = 1.3;
    private static final String TIMESTAMP = System.getProperty("timestamp", "TIMESTAMP_LTZ");
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private record Reading(long id, int sensor, double value, boolean valid) {}

    private record Sale(long id, String sku, int units, double price) {}

    private record Order(
            long id,
            String customer,
            BigDecimal amount,
            Instant placedAt,
            @Nullable LocalDate shippedOn,
            @Nullable Integer units,
            @Nullable String note) {}

    private interface Appending<T> {
        void append(DuckDBAppender appender, T record) throws SQLException;
    }

    private interface Mapping<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** A record class, its columns as both engines spell them, and DuckDB's code for it. */
    private record Shape<T>(
            String name,
            Class<T> type,
            String columns,
            BiFunction<Long, Random, T> generator,
            ToLongFunction<T> id,
            Appending<T> appending,
            Mapping<T> mapping) {}

    private static final List<Shape<?>> SHAPES = List.of(
            new Shape<>(
                    "numbers",
                    Reading.class,
                    "id BIGINT, sensor INT, value DOUBLE, valid BOOLEAN",
                    (id, random) -> new Reading(id, random.nextInt(5000), random.nextDouble(), random.nextBoolean()),
                    Reading::id,
                    (to, each) -> to.append(each.id)
                            .append(each.sensor)
                            .append(each.value)
                            .append(each.valid),
                    row -> new Reading(row.getLong(1), row.getInt(2), row.getDouble(3), row.getBoolean(4))),
            new Shape<>(
                    "flat",
                    Sale.class,
                    "id BIGINT, sku VARCHAR, units INT, price DOUBLE",
                    (id, random) ->
                            new Sale(id, "SKU-" + random.nextInt(10_000), random.nextInt(500), random.nextDouble()),
                    Sale::id,
                    (to, each) -> to.append(each.id)
                            .append(each.sku)
                            .append(each.units)
                            .append(each.price),
                    row -> new Sale(row.getLong(1), row.getString(2), row.getInt(3), row.getDouble(4))),
            new Shape<>(
                    "mixed",
                    Order.class,
                    "id BIGINT, customer VARCHAR, amount DECIMAL(12,2), placed_at TIMESTAMPTZ,"
                            + " shipped_on DATE, units INT, note VARCHAR",
                    RecordsBenchmark::order,
                    Order::id,
                    (to, each) -> to.append(each.id)
                            .append(each.customer)
                            .append(each.amount)
                            .appendEpochMicros(
                                    each.placedAt.getEpochSecond() * 1_000_000 + each.placedAt.getNano() / 1000)
                            .append(each.shippedOn)
                            .append(each.units)
                            .append(each.note),
                    row -> new Order(
                            row.getLong(1),
                            row.getString(2),
                            row.getBigDecimal(3),
                            row.getObject(4, OffsetDateTime.class).toInstant(),
                            (LocalDate) row.getObject(5),
                            (Integer) row.getObject(6),
                            row.getString(7))));

    private static Order order(long id, Random random) {
        return new Order(
                id,
                "Customer#" + random.nextInt(150_000),
                BigDecimal.valueOf(random.nextInt(10_000_000), 2),
                START.plus(id * 1000 + random.nextInt(1000), ChronoUnit.MICROS),
                random.nextInt(4) == 0 ? null : LocalDate.ofEpochDay(20_000 + random.nextInt(700)),
                random.nextInt(10) == 0 ? null : random.nextInt(500),
                random.nextBoolean() ? null : "Leave at door " + random.nextInt(1_000_000));
    }

    @Override
    public void run(Path folder, Report report) throws Exception {
        // Otherwise each collection between two runs would shrink the heap, and the next run would pay to grow it.
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).setVMOption("MaxHeapFreeRatio", "100");
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session firn = lake.session();
                DuckDBConnection duckDb = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:")) {
            for (Shape<?> shape : SHAPES) {
                if (System.getProperty("shapes", shape.name).contains(shape.name)) {
                    compare(shape, firn, duckDb, Floor.literal(folder.resolve(shape.name + ".parquet")), report);
                }
            }
        }
    }

    private static <T> void compare(Shape<T> shape, Session firn, DuckDBConnection duckDb, String file, Report report)
            throws Exception {
        Random random = new Random(1);
        List<T> records = LongStream.range(0, Integer.getInteger("records", 1_000_000))
                .mapToObj(id -> shape.generator.apply(id, random))
                .toList();
        int runs = Integer.getInteger("runs", 9);
        firn.execute("CREATE TABLE " + shape.name + " (" + shape.columns.replace("TIMESTAMPTZ", TIMESTAMP) + ")");
        TypedTable<T> table = firn.table(shape.name).as(shape.type);
        report.compare(
                "append, " + shape.name,
                runs,
                afterCollection(() -> table.append(records)),
                "DuckDB",
                afterCollection(() -> write(shape, records, duckDb, file)),
                TARGET);

        table.overwrite(records);
        String query = "SELECT * FROM " + shape.name;
        report.compare(
                "read, " + shape.name,
                runs,
                afterCollection(() -> firn.query(query).as(shape.type).toList()),
                "DuckDB",
                afterCollection(() -> read(shape, duckDb, file)),
                TARGET);
        check("Firn", firn.query(query).as(shape.type).toList(), records, shape);
        check("DuckDB", read(shape, duckDb, file), records, shape);
    }

    /** Neither side pays for collecting the million records that the other has left behind. */
    private static Report.Work afterCollection(Report.Work work) {
        return new Report.Work() {
            @Override
            public void prepare() {
                System.gc();
            }

            @Override
            public void run() throws Exception {
                work.run();
            }
        };
    }

    private static <T> void write(Shape<T> shape, List<T> records, DuckDBConnection duckDb, String file)
            throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE TABLE staged (" + shape.columns + ")");
            try (DuckDBAppender appender = duckDb.createAppender("main", "staged")) {
                for (T record : records) {
                    shape.appending.append(appender.beginRow(), record);
                    appender.endRow();
                }
            }
            statement.execute("COPY staged TO " + file + " (FORMAT parquet); DROP TABLE staged");
        }
    }

    private static <T> List<T> read(Shape<T> shape, DuckDBConnection duckDb, String file) throws SQLException {
        List<T> records = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM read_parquet(" + file + ")")) {
            while (rows.next()) {
                records.add(shape.mapping.map(rows));
            }
        }
        return records;
    }

    private static <T> void check(String engine, List<T> found, List<T> expected, Shape<T> shape) {
        found.sort(Comparator.comparingLong(shape.id));
        if (!found.equals(expected)) {
            throw new IllegalStateException(
                    engine + " does not read back the " + shape.name + " records that it wrote");
        }
    }
}
