package dev.firn.refresh;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws scenarios. SQLite runs each query as it is drawn, and one that is too large or mostly empty is drawn again. */
final class Scenarios {
    /** How deeply the operators of each table may nest. */
    private static final List<Integer> DEPTHS = List.of(2, 1, 3, 1, 2, 1, 2, 1);

    private static final int TABLES = DEPTHS.size();
    private static final int REFRESHES = 10;

    /** How often a nested scenario refreshes and compares a table, after the refresh that initialises it. */
    static final int ROUNDS = TABLES * REFRESHES;

    /** No operator gives more rows than this. */
    private static final int MAX_ROWS = 250;

    private static final int TRIES = 30;

    private final Random random;
    private final Oracle oracle;
    private final List<Scenario.Table> tables = new ArrayList<>();

    private Scenarios(Random random, Oracle oracle) {
        this.random = random;
        this.oracle = oracle;
    }

    private interface Queries {
        void addTo(Scenarios scenarios) throws SQLException;
    }

    /** Returns each shape once, over the source tables, under appends and then other changes. */
    static Scenario everyOperator(long seed) {
        return draw(seed, 0, 2, scenarios -> {
            for (Shapes.Shape shape : Shapes.ALL) {
                scenarios.add(scenarios.query(() -> shape, scenarios::source));
            }
        });
    }

    /** Returns nested operators in chains of tables, with kills, clones, rollbacks and upkeep. */
    static Scenario nested(long seed) {
        return draw(seed, TABLES, REFRESHES, scenarios -> {
            for (int depth : DEPTHS) {
                scenarios.add(scenarios.nested(depth));
            }
        });
    }

    private static Scenario draw(long seed, int tables, int refreshes, Queries queries) {
        // Near seeds would give Random's first draws in common.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        List<Step> setUp = Events.setUp(random);
        List<Step> steps = Events.draw(random, tables, refreshes);
        try (Oracle oracle =
                new Oracle(Stream.concat(setUp.stream(), steps.stream()).toList())) {
            Scenarios scenarios = new Scenarios(random, oracle);
            queries.addTo(scenarios);
            return new Scenario(setUp, scenarios.tables, steps);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void add(RandomQuery query) throws SQLException {
        String name = "d" + tables.size();
        oracle.define(name, query.sql(Dialect.SQLITE));
        tables.add(new Scenario.Table(name, Events.options(random), query));
    }

    private RandomQuery source() {
        return RandomQuery.table(Events.pick(random, Events.SOURCES), Column.EXACT);
    }

    private RandomQuery nested(int depth) {
        if (depth == 0 && (tables.isEmpty() || random.nextInt(5) > 0)) {
            return source();
        } else if (depth == 0) {
            Scenario.Table upstream = Events.pick(random, tables);
            return RandomQuery.table(upstream.name(), upstream.query().columns());
        }
        return query(
                () -> Shapes.draw(random),
                () -> nested(random.nextInt(3) == 0 ? 0 : Math.max(0, depth - 1 - random.nextInt(4) / 3)));
    }

    private RandomQuery query(Supplier<Shapes.Shape> shapes, Supplier<RandomQuery> inputs) {
        for (int i = 0; i < TRIES; i++) {
            QueryDraft draft = new QueryDraft(random, inputs);
            RandomQuery query = draft.query(shapes.get().apply(draft));
            try {
                if (oracle.isWorthRunning(query.sql(Dialect.SQLITE), MAX_ROWS)) {
                    return query;
                }
            } catch (SQLException e) {
                throw new IllegalStateException(query.sql(Dialect.SQLITE), e);
            }
        }
        return source();
    }
}
