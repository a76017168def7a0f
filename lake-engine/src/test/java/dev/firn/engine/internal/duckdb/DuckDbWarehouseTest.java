package dev.firn.engine.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.SortKey;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which DuckDB would go wrong if left to itself. */
class DuckDbWarehouseTest {
    private static final long ENDLESS = 1L << 50;

    @TempDir
    Path dir;

    private final Cancellation cancellation = new Cancellation();
    private final Column row = Column.of("N", SqlType.BIGINT);
    private DuckDbWarehouse warehouse;
    private Workspace workspace;

    @BeforeEach
    void open() {
        warehouse = new DuckDbWarehouse(new DuckDbLimits(Optional.empty(), Optional.empty(), dir, Optional.empty()));
        workspace = warehouse.open(cancellation);
    }

    @AfterEach
    void close() {
        workspace.close();
        warehouse.close();
    }

    private String run(String sql) throws SQLException {
        try (Connection connection = warehouse.connect();
                Statement statement = connection.createStatement()) {
            StringBuilder text = new StringBuilder();
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    text.append(result.getString(result.getMetaData().getColumnCount()));
                }
            }
            return text.toString();
        }
    }

    /** Writes a file whose column k holds the numbers from one up to another. */
    private Plan.Scan file(String name, long from, long to) throws IOException, SQLException {
        Path draft = dir.resolve("draft.parquet");
        run("COPY (SELECT range AS k FROM range(" + from + ", " + to + ")) TO "
                + DuckDbLiterals.text(draft.toString()));
        Files.createDirectories(dir.resolve(name).getParent());
        return Plan.Scan.of(new ParquetFiles(
                List.of(Files.move(draft, dir.resolve(name))), List.of(new Field("k", SqlType.BIGINT)), Set.of()));
    }

    /** The first value does not fit, so the load fails as soon as DuckDB gets it. */
    @Test
    void aLoadOfWideRowsHoldsFewOfThemOnTheHeap() {
        List<Field> fields = IntStream.range(0, 1000)
                .mapToObj(i -> new Field("C" + i, SqlType.decimal(2, 0)))
                .toList();
        Row wide = new Row(fields, Collections.nCopies(fields.size(), BigDecimal.valueOf(1000)));
        AtomicInteger read = new AtomicInteger();
        Iterator<Row> rows = Stream.generate(() -> wide)
                .limit(20_000)
                .peek(unused -> read.incrementAndGet())
                .iterator();

        assertThatThrownBy(() -> workspace.load(fields, rows)).isInstanceOf(FirnException.class);

        assertThat(read).hasValueLessThan(500);
    }

    private static Expr key(Plan scan) {
        return scan.output().get(0).reference();
    }

    private List<Object> keys(Plan plan) {
        return workspace.query(plan).toList().stream().map(each -> each.get(0)).toList();
    }

    private String enginePlan(Plan plan) throws SQLException {
        try (Kernels.Calls calls = warehouse.kernels().callsFrom(warehouse, cancellation)) {
            return run("EXPLAIN (FORMAT JSON) "
                    + new DuckDbPlanRenderer(workspace, calls).statement(Optimizer.optimize(plan)));
        }
    }

    @Test
    void aNameWithGlobCharactersOrAKeyAndValueFolderIsOnlyAName() throws Exception {
        file("a1.parquet", 1, 2);
        assertThat(keys(file("a[1].parquet", 2, 3))).containsExactly(2L);
        assertThat(keys(file("a*.parquet", 3, 4))).containsExactly(3L);
        assertThat(keys(file("k=999/it's.parquet", 4, 5))).containsExactly(4L);
    }

    /** DuckDB itself finds the reference's inputs empty. */
    @Test
    void anOperatorOverAnInputThatIsKnownToBeEmptyGivesWhatDuckDbWould() {
        List<BinaryOperator<Plan>> operators = new ArrayList<>();
        for (Plan.JoinKind kind : Plan.JoinKind.values()) {
            operators.add((a, b) ->
                    new Plan.Join(kind, a, b, new Expr.Comparison(Expr.Operator.GREATER_OR_EQUAL, key(a), key(b))));
        }
        for (Plan.SetOperator operator : Plan.SetOperator.values()) {
            operators.add((a, b) -> new Plan.SetOperation(operator, List.of(a, b), List.of(row)));
            operators.add((a, b) -> new Plan.SetOperation(operator, List.of(a, b, range(1)), List.of(row)));
        }
        List<Assignment> count = List.of(Assignment.of("N", Functions.call("COUNT")));
        operators.add((a, b) -> new Plan.Aggregate(a, List.of(), count));
        operators.add((a, b) -> new Plan.Aggregate(a, a.output(), count));
        operators.add((a, b) -> new Plan.Aggregate(a, a.output(), List.of(a.output(), List.of()), count));

        for (BinaryOperator<Plan> operator : operators) {
            for (int sizes : List.of(0, 3, 30)) {
                Plan known = operator.apply(
                        workspace.materialize(range(sizes / 10)).scan(),
                        workspace.materialize(range(sizes % 10)).scan());
                assertThat(texts(known))
                        .as("%s", known)
                        .containsExactlyInAnyOrderElementsOf(
                                texts(operator.apply(range(sizes / 10), range(sizes % 10))));
            }
        }
    }

    private Plan range(int count) {
        return new Plan.Range(row.copy(), count);
    }

    private List<String> texts(Plan plan) {
        return workspace.query(plan).toList().stream().map(Row::toString).toList();
    }

    @Test
    void aLargeResultKeepsItsOrder() {
        Plan sorted = new Plan.Sort(
                new Plan.Range(row, 500_000),
                List.of(new SortKey(row.reference(), true, true)),
                OptionalLong.empty(),
                0);

        assertThat(keys(sorted)).hasSize(500_000).isSortedAccordingTo(Comparator.comparingLong(key -> -(Long) key));
    }

    @Test
    void extensionsAndOutsideAccessAreOffForGood() throws SQLException {
        for (String setting :
                List.of("autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access")) {
            assertThat(run("SELECT current_setting('" + setting + "')")).isEqualTo("false");
            assertThatThrownBy(() -> run("SET " + setting + " = true")).hasMessageContaining("locked");
        }
    }

    @Test
    void aFilterReachesTheParquetReaderEvenWhenItGuardsAnother() throws Exception {
        Plan scan = file("a.parquet", 0, 1000);
        Expr risky = Functions.call(">", Functions.call("/", Exprs.of(1), key(scan)), Exprs.of(0));
        Plan plan = Plans.filter(scan, Exprs.and(Functions.call(">", key(scan), Exprs.of(990)), risky));
        assertThat(enginePlan(plan)).containsPattern("(?s)READ_PARQUET.*\"Filters\".{0,20}k ?> ?990");
    }

    @Test
    void joinsAreReorderedToAvoidACrossProduct() throws Exception {
        Plan a = file("a.parquet", 0, 1000);
        Plan b = file("b.parquet", 0, 1000);
        Plan c = file("c.parquet", 0, 1000);
        Plan all =
                new Plan.Join(Plan.JoinKind.INNER, new Plan.Join(Plan.JoinKind.INNER, a, b, Exprs.TRUE), c, Exprs.TRUE);
        Plan plan = Plans.filter(all, Exprs.and(Exprs.equal(key(a), key(c)), Exprs.equal(key(b), key(c))));
        assertThat(enginePlan(plan)).contains("HASH_JOIN").doesNotContain("CROSS_PRODUCT");
    }

    @Test
    void aQueryIsCancelledWhileItExecutes() {
        Operation cancel = Operation.java("CANCEL", arguments -> {
            cancellation.request();
            return 0L;
        });
        // The kernel runs once, so only the engine itself can stop what follows.
        Column one = row.copy();
        Assignment first =
                Assignment.of("FIRST", new Expr.Call(cancel, List.of(one.reference()), SqlType.BIGINT, Position.NONE));
        Plan once = new Plan.Shared(new Plan.Project(new Plan.Range(one, 1), List.of(first)));
        Plan endless = new Plan.Join(Plan.JoinKind.INNER, new Plan.Range(row, ENDLESS), once, Exprs.TRUE);
        Expr sum = Functions.call(
                "SUM", Functions.call("+", row.reference(), first.column().reference()));
        assertThatThrownBy(() -> keys(new Plan.Aggregate(endless, List.of(), List.of(Assignment.of("SUM", sum)))))
                .hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
    }

    @Test
    void aQueryIsCancelledWhileItsRowsAreFetched() {
        try (Rows rows = workspace.query(new Plan.Range(row, ENDLESS))) {
            Iterator<Row> iterator = rows.iterator();
            iterator.next();
            cancellation.request();
            assertThatThrownBy(iterator::next).hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
        }
    }

    @Test
    void anErrorEarlyOrLateInAStreamIsNotTakenForItsEnd() {
        for (long at : List.of(0L, 400_000L)) {
            Expr remainder = Functions.call("%", Exprs.of(1), Functions.call("-", Exprs.of(at), row.reference()));
            assertThatThrownBy(() ->
                            keys(new Plan.Project(new Plan.Range(row, at + 1), List.of(Assignment.of("R", remainder)))))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.DIVISION_BY_ZERO);
        }
    }
}
