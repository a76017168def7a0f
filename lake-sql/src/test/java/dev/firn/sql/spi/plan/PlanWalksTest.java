package dev.firn.sql.spi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.StageReference;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The visitors, and the walks that use them, over every kind of operator and expression. */
class PlanWalksTest {
    private static final List<String> QUERIES = List.of(
            "SELECT a FROM t WHERE (a > 1 AND NOT b IS NULL) OR a IN (5, 6) ORDER BY b DESC LIMIT 3 OFFSET 1",
            "SELECT t.a, CASE WHEN u.b > 0 THEN 'x' END FROM t LEFT JOIN u ON t.a = u.a AND u.b < 9 WHERE t.b = 2",
            "SELECT a, SUM(b), COUNT(DISTINCT b) FROM t GROUP BY ROLLUP (a) HAVING a > 0",
            "SELECT * FROM (SELECT a, SUM(b) OVER (PARTITION BY a ORDER BY b ROWS 2 PRECEDING) FROM t) WHERE a = 1",
            "SELECT f.value, TRANSFORM(v::ARRAY, x -> x) FROM t, LATERAL FLATTEN(v) f WHERE a = 1",
            "SELECT a FROM (SELECT a, b FROM t UNION ALL SELECT * FROM VALUES (1, 2)) WHERE a > 0",
            "SELECT DIV0(a + 1, b + 1) FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.a = t.a AND u.b = 1)",
            "WITH r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT * FROM r x, r y WHERE x.n = 2",
            "SELECT 1 FROM TABLE(GENERATOR(ROWCOUNT => 3))");

    private record Table(String name) implements Relation {
        @Override
        public List<Field> fields() {
            return List.of(
                    new Field("A", SqlType.BIGINT), new Field("B", SqlType.BIGINT), new Field("V", SqlType.VARIANT));
        }
    }

    /** Takes every name for a table with the same three columns. */
    private static final class Tables implements Resolver {
        @Override
        public Resolved table(ObjectName name, Optional<Moment> moment) {
            return new Resolver.Table(
                    name.name(), new PlanWalksTest.Table(name.name().last()));
        }

        @Override
        public Relation staged(StageReference location, List<Option> options) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Plan tableFunction(ObjectName name, TableArguments arguments) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<SqlFunction> function(Name name) {
            return Optional.empty();
        }

        @Override
        public List<Routine> routines(Name name) {
            return List.of();
        }

        @Override
        public List<Row> evaluate(Plan plan) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Environment environment() {
            return Environment.NEUTRAL;
        }
    }

    private static Plan bind(String query) {
        return new Binder(new Tables()).query(Parser.query(query));
    }

    private static Stream<Class<?>> kinds(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(PlanWalksTest::kinds)
                : Stream.of(type);
    }

    private static Stream<Class<?>> visited(Class<?> visitor) {
        return Stream.of(visitor.getMethods())
                .filter(method -> !method.isDefault())
                .map(Method::getParameterTypes)
                .map(types -> types[0]);
    }

    @Test
    void aVisitorMustHandleEveryKindOfNode() {
        assertThat(visited(PlanVisitor.class))
                .containsExactlyInAnyOrderElementsOf(kinds(Plan.class).toList());
        assertThat(visited(ExprVisitor.class))
                .containsExactlyInAnyOrderElementsOf(kinds(Expr.class).toList());
    }

    @Test
    void theQueriesHoldEveryKindOfNode() {
        Set<Class<?>> seen = new HashSet<>();
        for (String query : QUERIES) {
            Plans.walk(bind(query), plan -> {
                seen.add(plan.getClass());
                plan.exprs().forEach(expr -> note(expr, seen));
            });
        }

        assertThat(seen)
                .containsAll(Stream.concat(kinds(Plan.class), kinds(Expr.class)).toList());
    }

    private static void note(Expr expr, Set<Class<?>> seen) {
        seen.add(expr.getClass());
        if (expr instanceof Expr.Window window) {
            seen.add(window.function().getClass());
        }
        expr.operands().forEach(operand -> note(operand, seen));
    }

    /** Fingerprints are stored, so another encoding would make every dynamic table refresh in full. */
    @Test
    void everyKindOfNodeKeepsItsStoredEncoding() {
        String encodings = QUERIES.stream()
                .map(query -> PlanEncoding.of(
                        bind(query), scan -> List.of(scan.relation().name())))
                .collect(Collectors.joining("\n"));

        assertThat(UUID.nameUUIDFromBytes(encodings.getBytes(StandardCharsets.UTF_8)))
                .hasToString("b1c4cb37-6ee7-3b7a-8582-379e6e48d6a2");
    }

    @Test
    void theOptimizerBringsColumnsAndConditionsDownToTheScans() {
        assertThat(scans(QUERIES.get(1))).containsExactly("T [A, B] 1", "U [A, B] 1");
        assertThat(scans(QUERIES.get(2)))
                .as("a condition stays above grouping sets")
                .containsExactly("T [A, B] 0");
        assertThat(scans(QUERIES.get(3))).containsExactly("T [A, B] 1");
        assertThat(scans(QUERIES.get(5))).containsExactly("T [A] 1");
    }

    /** Returns each scan's table, its columns, and the number of its pruning conditions. */
    private static List<String> scans(String query) {
        List<String> scans = new ArrayList<>();
        Plans.walk(Optimizer.optimize(bind(query)), plan -> {
            if (plan instanceof Plan.Scan scan) {
                scans.add(scan.relation().name() + " "
                        + scan.output().stream().map(Column::name).toList() + " "
                        + scan.pruning().size());
            }
        });
        return scans;
    }
}
