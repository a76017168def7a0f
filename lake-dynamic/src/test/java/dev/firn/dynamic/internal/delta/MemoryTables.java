package dev.firn.dynamic.internal.delta;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.dynamic.internal.normal.NormalForm;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.StageReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** Resolves every name to a table of two integer columns, K and V, whose rows are in memory. */
record MemoryTables(Map<String, List<List<Expr>>> rows) implements Resolver {
    /** Some rows of a table. */
    record Source(String name, List<List<Expr>> rows) implements VersionedSource {
        @Override
        public List<Field> fields() {
            return List.of(new Field("K", SqlType.BIGINT), new Field("V", SqlType.BIGINT));
        }

        @Override
        public Plan read(Plan.Scan scan, Workspace workspace) {
            return new Plan.Values(
                    scan.output(),
                    rows.stream()
                            .map(row -> scan.ordinals().stream().map(row::get).toList())
                            .toList());
        }

        @Override
        public String objectId() {
            return name;
        }

        @Override
        public long version() {
            return 0;
        }

        @Override
        public String identity(int ordinal) {
            return Integer.toString(ordinal);
        }

        @Override
        public Optional<Relation> at(long version) {
            return Optional.empty();
        }

        @Override
        public Optional<Changes> changesSince(long version, Workspace workspace) {
            return Optional.empty();
        }

        @Override
        public Optional<Changes> insertionsSince(long version) {
            return Optional.empty();
        }
    }

    /** Values repeat, and some are NULL. */
    static List<List<Expr>> someRows(Random random, int count) {
        Supplier<Expr> value = () ->
                new Expr.Constant(random.nextInt(6) == 0 ? null : Long.valueOf(random.nextInt(4)), SqlType.BIGINT);
        return Stream.generate(() -> List.of(value.get(), value.get()))
                .limit(count)
                .toList();
    }

    /** Returns a query's plan as it is bound. */
    Plan bound(String sql) {
        return new Binder(this).query(Parser.query(sql));
    }

    /** Returns a query's plan as the rules get it. */
    Plan normal(String sql) {
        return NormalForm.of(Optimizer.optimize(bound(sql)));
    }

    @Override
    public Resolved table(ObjectName name, Optional<Moment> moment) {
        String table = name.name().last();
        return new Table(name.name(), new Source(table, rows.getOrDefault(table, List.of())));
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
