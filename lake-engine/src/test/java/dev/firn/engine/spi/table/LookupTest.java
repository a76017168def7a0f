package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the rows that are picked from pages, by key and by position, to those of a plain scan. */
class LookupTest extends TableFixture {
    /** More than one row group. */
    private static final int ROWS = 140_000;

    /** A column, and DuckDB's SQL for its value in the row whose number is {@code #1}. */
    private record Generated(String name, SqlType type, String sql) {}

    private static final List<Generated> CLUSTERED = List.of(
            new Generated("ID", SqlType.BIGINT, "#1 - 70000"),
            new Generated("SMALL", SqlType.INT32, "#1 // 3 - 1000"),
            new Generated("RUNS", SqlType.BIGINT, "CASE WHEN #1 % 50000 > 5 THEN (#1 // 20 * 20 + 60000) % 140000 END"),
            new Generated("PRICE", SqlType.decimal(9, 2), "(70000 - #1) * 0.01"),
            new Generated("LARGE", SqlType.decimal(18, 0), "#1 * 1000003"),
            new Generated("HUGE", SqlType.decimal(38, 0), "(#1 - 70000)::HUGEINT * 131800000000000"),
            new Generated("NAME", SqlType.VARCHAR, "'Customer#' || lpad((#1 // 2)::VARCHAR, 9, '0')"),
            new Generated("WORD", SqlType.VARCHAR, "['', 'é', '\uffee', '😀'][#1 // 35000 + 1] || (#1 + 100000)"),
            new Generated("DAY", SqlType.DATE, "DATE '1950-01-01' + (#1 // 10)::INTEGER"),
            new Generated("AT", SqlType.TIMESTAMP_NTZ, "make_timestamp((#1 - 500) * 1000001)"),
            new Generated("INSTANT", SqlType.TIMESTAMP_LTZ, "make_timestamptz(#1 * 1000001)"));

    private static final List<Generated> OTHERS = List.of(
            new Generated("SCATTERED", SqlType.BIGINT, "hash(#1) % 100000"),
            new Generated("FEW", SqlType.VARCHAR, "CASE WHEN hash(#1) % 3 > 0 THEN repeat('x', #1 % 5) END"),
            new Generated("ONE", SqlType.BIGINT, "#1 * 0"),
            new Generated("NONE", SqlType.VARCHAR, "CASE WHEN #1 < 0 THEN 'x' END"),
            new Generated("RARE", SqlType.VARCHAR, "CASE WHEN #1 % 9973 = 0 THEN repeat(#1::VARCHAR, 4000) END"),
            new Generated("FLAG", SqlType.BOOLEAN, "CASE WHEN hash(#1) % 7 > 0 THEN hash(#1) % 2 = 0 END"),
            new Generated("RATIO", SqlType.DOUBLE, "['NaN'::DOUBLE, -0.0::DOUBLE, NULL, #1 / 7][#1 % 4 + 1]"),
            new Generated("NARROW", SqlType.FLOAT32, "(#1 % 100) / 4"),
            new Generated("BYTES", SqlType.BINARY, "encode(#1::VARCHAR)"));

    private final Random random = new Random(17);

    private void create(int format, List<Generated> columns) {
        create(
                new TableLayout(Optional.empty(), Optional.empty(), format, List.of(), List.of(), Map.of()),
                columns.stream()
                        .map(column -> TableColumn.of(column.name(), column.type()))
                        .toArray(TableColumn[]::new));
    }

    private void insert(List<Generated> columns, int first, int count) {
        Column number = Column.of("N", SqlType.BIGINT);
        Expr shifted = DuckDbTemplates.sql(SqlType.BIGINT, "(#1 + " + first + ")", number.reference());
        List<Assignment> values = columns.stream()
                .map(each -> Assignment.of(
                        each.name(), DuckDbTemplates.sql(each.type().widened(), cast(each), shifted)))
                .toList();
        write((writer, scan) -> writer.insert(new Plan.Project(new Plan.Range(number, count), values)));
    }

    private static String cast(Generated column) {
        SqlType type = column.type().widened();
        return switch (type.kind()) {
            case INTEGER -> "CAST(" + column.sql() + " AS BIGINT)";
            case DECIMAL -> "CAST(" + column.sql() + " AS DECIMAL(" + type.precision() + ", " + type.scale() + "))";
            default -> "(" + column.sql() + ")";
        };
    }

    /** Returns a test that passes one in so many values, which are scattered. */
    private Expr oneIn(int many, Expr value) {
        return DuckDbTemplates.sql(
                SqlType.BOOLEAN, "(hash(#1 + " + random.nextInt(1 << 30) + ") % " + many + " = 0)", value);
    }

    private long rowsRead(Runnable work) {
        long before = workspace.meter().total().rows();
        work.run();
        return workspace.meter().total().rows() - before;
    }

    /** Looks some keys up, compares the rows with those of a join, and returns how many rows it read. */
    private long lookUp(TableSource source, Plan all, Plan keys, List<Integer> columns) {
        Plan wanted = Plans.renamed(keys);
        List<Column> own = columns.stream().map(all.output()::get).toList();
        List<String> expected =
                rows(new Plan.Join(Plan.JoinKind.SEMI, all, wanted, ChangedKeys.same(own, wanted.output())));
        Plan.Scan scan = Plan.Scan.of(source);
        Plan found = ChangedKeys.of(keys, workspace)
                .restrict(scan, columns.stream().map(scan.output()::get).toList());
        return rowsRead(() -> assertThat(rows(found)).as("by %s", own).isEqualTo(expected));
    }

    @Test
    void theRowsThatAChangeRemovedAreReadOnceForAllItsReaders() {
        create(2, CLUSTERED);
        insert(CLUSTERED, 0, ROWS);
        for (int round = 0; round < 2; round++) {
            long from = source().version();
            delete(id -> oneIn(5000, id));
            Plan gone = Plans.exceptAll(Plan.Scan.of(source().at(from).orElseThrow()), Plan.Scan.of(source()));
            ToLongFunction<List<Integer>> reader = columns -> {
                List<String> expected = rows(Plans.selectAt(gone, columns));
                Plan removed = Plan.Scan.of(
                        source().changesSince(from).orElseThrow().removed().orElseThrow());
                return rowsRead(() -> assertThat(rows(Plans.selectAt(removed, columns)))
                                .isEqualTo(expected))
                        / expected.size();
            };

            assertThat(reader.applyAsLong(List.of(0, 3))).isGreaterThan(100);
            assertThat(reader.applyAsLong(List.of(6, 3))).isGreaterThan(100);
            assertThat(reader.applyAsLong(List.of(6, 0))).isOne();
        }
    }

    private Plan held(Plan rows) {
        return workspace.materialize(rows).scan();
    }

    /** Returns the values that some columns have in a few rows. */
    private Plan sample(Plan all, List<Integer> columns) {
        return held(Plans.selectAt(
                Plans.filter(all, oneIn(12_000, all.output().get(0).reference())), columns));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void rowsThatAreFoundByKeyAreThoseOfAJoin(int format) {
        List<Generated> columns = Lists.concat(CLUSTERED, OTHERS);
        create(format, columns);
        insert(columns, 0, ROWS);
        insert(columns, 1000, 300);
        Plan before = held(Plan.Scan.of(source()));
        delete(id -> oneIn(4, id));
        delete(id -> oneIn(9, id));
        TableSource source = source().withOrigin().withLineage().withAddresses();
        Plan all = held(Plan.Scan.of(source));

        for (int i = 0; i < CLUSTERED.size(); i++) {
            long read = lookUp(source, all, sample(before, List.of(i)), List.of(i));
            assertThat(read).as(columns.get(i).name()).isLessThan(ROWS / 3);
        }
        List<Integer> scattered = List.of(CLUSTERED.size());
        lookUp(source, all, sample(before, scattered), scattered);
        List<Integer> several = List.of(CLUSTERED.size() + 1, CLUSTERED.size(), 1, CLUSTERED.size() + 6);
        assertThat(lookUp(source, all, sample(before, several), several)).isLessThan(ROWS / 3);
        List<Field> key = List.of(new Field("K", SqlType.BIGINT));
        Plan withNull = Plans.of(key, List.of(new Row(key, row((Object) null)), new Row(key, row(40L))));
        assertThat(lookUp(source, all, withNull, List.of(2))).isLessThan(ROWS / 3);
        assertThat(lookUp(source, all, Plans.of(key, List.of()), List.of(0))).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void removedRowsAreReadFromTheirPages(int format) {
        List<Generated> columns = Lists.concat(CLUSTERED, OTHERS);
        create(format, columns);
        insert(columns, 0, ROWS);
        delete(id -> oneIn(5, id));
        for (int many : new int[] {10_000, 100}) {
            long version = source().version();
            Plan before = held(Plan.Scan.of(source()));
            Function<Expr, Expr> test = id -> DuckDbTemplates.sql(SqlType.BOOLEAN, "(hash(#1) % " + many + " = 1)", id);
            delete(test);
            Relation removed =
                    source().changesSince(version).orElseThrow().removed().orElseThrow();
            List<String> expected = rows(where((Plan.Scan) before, test));

            long read = rowsRead(() -> assertThat(rows(removed)).isNotEmpty().isEqualTo(expected));

            assertThat(read).isLessThanOrEqualTo(many > 100 ? ROWS / 3 : ROWS);
        }
    }

    @Test
    void keysAreFoundInColumnsThatWereRenamedWidenedOrAdded() {
        List<Generated> columns = List.of(CLUSTERED.get(0), CLUSTERED.get(1), CLUSTERED.get(3), CLUSTERED.get(6));
        create(2, columns);
        insert(columns, 0, ROWS);
        alter(table -> table.updateSchema()
                .renameColumn("id", "number")
                .updateColumn("small", Types.LongType.get())
                .updateColumn("price", Types.DecimalType.of(30, 2))
                .deleteColumn("name")
                .commit());
        alter(table ->
                table.updateSchema().addColumn("name", Types.StringType.get()).commit());
        insert(columns, ROWS, 500);
        Plan all = held(Plan.Scan.of(source()));

        for (int i = 0; i < 3; i++) {
            assertThat(lookUp(source(), all, sample(all, List.of(i)), List.of(i)))
                    .isLessThan(ROWS / 3);
        }
        List<Field> key = List.of(new Field("K", SqlType.VARCHAR));
        List<Row> names = List.of(new Row(key, row("Customer#000000007")), new Row(key, row("Customer#000070007")));
        lookUp(source(), all, Plans.of(key, names), List.of(3));
    }

    @Test
    void aHiddenColumnIsSearchedToo() {
        hidden = List.of(new HiddenColumn(0, "KEY", SqlType.BIGINT));
        create(2, CLUSTERED.subList(0, 1));
        insert(List.of(CLUSTERED.get(0), CLUSTERED.get(2)), 0, ROWS);
        Plan all = held(Plan.Scan.of(source()));

        assertThat(lookUp(source(), all, sample(all, List.of(1)), List.of(1))).isLessThan(ROWS / 3);
    }

    @Test
    void rowsThatWereFoundByKeyAreDeletedByTheirAddresses() {
        create(2, CLUSTERED.subList(0, 1));
        insert(CLUSTERED.subList(0, 1), 0, ROWS);
        for (long id : new long[] {5, 60_000, 5, -3}) {
            assertThat(rowsRead(() -> delete(value -> Exprs.equal(value, Exprs.of(id)))))
                    .isLessThan(ROWS / 10);
        }

        Plan all = held(Plan.Scan.of(source()));
        assertThat(rows(all)).hasSize(ROWS - 3).doesNotContain("[5]", "[60000]", "[-3]");
    }

    @Test
    void aJoinWithMoreKeysThanAFilterListsReadsOnlyTheirPages() {
        create(2, CLUSTERED.subList(0, 1));
        insert(CLUSTERED.subList(0, 1), 0, ROWS);
        Plan.Scan scan = Plan.Scan.of(source());
        Plan near = ChangedKeys.near(scan, scan.output(), twoClusters(), workspace);

        assertThat(rowsRead(() -> assertThat(rows(near)).isEqualTo(rows(twoClusters()))))
                .isLessThan(ROWS / 10);
    }

    @Test
    void textIsFoundWhereItsBoundsWereCutShort() {
        List<Generated> columns = List.of(
                CLUSTERED.get(0),
                new Generated("FRONT", SqlType.VARCHAR, "(#1 + 100000) || repeat('é', 150)"),
                new Generated("BACK", SqlType.VARCHAR, "repeat('z', 254) || (#1 + 100000)"),
                new Generated("WIDE", SqlType.VARCHAR, "repeat('😀', 70) || (#1 + 100000)"),
                new Generated("TOKEN", SqlType.UUID, "md5(#1::VARCHAR)::UUID"),
                new Generated("CLOCK", SqlType.TIME, "TIME '00:00:00' + to_microseconds(#1)"));
        create(2, columns);
        insert(columns, 0, 21_000);
        Plan all = held(Plan.Scan.of(source()));
        Expr id = all.output().get(0).reference();
        Plan ends = Plans.filter(all, new Expr.In(id, List.of(Exprs.of(-70_000), Exprs.of(-49_001))));
        for (int i = 1; i < 4; i++) {
            lookUp(source(), all, held(Plans.selectAt(ends, List.of(i))), List.of(i));
        }
    }

    @Test
    void keysThatAreTooLongToHoldAreNotListed() {
        List<Generated> columns = List.of(CLUSTERED.get(6));
        create(2, columns);
        insert(columns, 0, 21_000);
        Column number = Column.of("N", SqlType.BIGINT);
        String sql = "('Customer#' || lpad(#1::VARCHAR, 9, '0') || repeat('x', #1 % 2 * 100000))";
        Plan keys = held(new Plan.Project(
                new Plan.Range(number, 190),
                List.of(Assignment.of("K", DuckDbTemplates.sql(SqlType.VARCHAR, sql, number.reference())))));
        Plan.Scan scan = Plan.Scan.of(source());

        Plan restricted = ChangedKeys.of(keys, workspace).restrict(scan, scan.output());
        Plan near = ChangedKeys.near(scan, scan.output(), keys, workspace);

        assertThat(lists(restricted) + lists(near)).isZero();
        assertThat(rows(restricted)).hasSize(190);
        assertThat(rows(near)).containsAll(rows(restricted));
    }

    /** Counts the IN lists of a plan, those that prune its scans included. */
    private static long lists(Plan plan) {
        List<Expr> exprs = plan instanceof Plan.Scan scan ? scan.pruning() : plan.exprs();
        return exprs.stream()
                        .filter(expr -> expr.anyMatch(Expr.In.class::isInstance))
                        .count()
                + plan.inputs().stream().mapToLong(LookupTest::lists).sum();
    }

    /** Returns 500 keys, some of them among the first 40,000 rows and the rest after 120,000. */
    private static Plan twoClusters() {
        List<Field> key = List.of(new Field("K", SqlType.BIGINT));
        return Plans.of(
                key,
                IntStream.range(0, 500)
                        .mapToObj(i -> new Row(key, row(i < 130 ? i - 70_000L : i + 60_000L)))
                        .toList());
    }

    @Test
    void filesBetweenTwoClustersOfKeysAreNotOpened() {
        create(2, CLUSTERED.subList(0, 1));
        for (int file = 0; file < 4; file++) {
            insert(CLUSTERED.subList(0, 1), file * 40_000, 40_000);
        }
        Plan.Scan scan = Plan.Scan.of(source());
        opened.clear();

        assertThat(rows(ChangedKeys.of(twoClusters(), workspace).restrict(scan, scan.output())))
                .hasSize(500);

        assertThat(opened).hasSize(2);
    }
}
