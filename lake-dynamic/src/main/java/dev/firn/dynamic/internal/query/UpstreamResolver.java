package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.function.Environment;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.resolve.Resolver.Moment;
import dev.firn.sql.spi.resolve.Routine;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.StageReference;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Table;

/**
 * Resolves the names in a dynamic table's query. For each dynamic table that it meets, behind views too, a function
 * says what to read, so binding a query walks the graph. It refuses sources that have no snapshots, such as stages.
 *
 * @param behindBoundary says what to read for a dynamic table inside DYNAMIC_TABLE_REFRESH_BOUNDARY
 * @param named is told each name that the query itself holds
 */
record UpstreamResolver(
        Resolver catalog,
        Function<TableSource, Relation> dynamicTable,
        Function<TableSource, Relation> behindBoundary,
        Consumer<Name> named)
        implements Resolver {
    @Override
    public Resolved table(ObjectName name, Optional<Moment> moment) {
        if (moment.isPresent()) {
            throw refusal("use Time Travel");
        }
        Resolved resolved = catalog.table(name, moment);
        named.accept(resolved.name());
        if (resolved instanceof View view) {
            return new View(view.name(), view.query(), view.columns(), inside(view.resolver()));
        }
        Relation relation = ((Table) resolved).relation();
        Relation stored = relation instanceof UninitializedTable table
                ? table.empty()
                : relation instanceof FrozenRows table ? table.rows() : relation;
        return stored instanceof TableSource source && source.table().owner().is(DynamicTableDefinition.KIND)
                ? new Table(resolved.name(), dynamicTable.apply(source))
                : resolved;
    }

    @Override
    public Resolved boundary(ObjectName name) {
        return new UpstreamResolver(catalog, behindBoundary, behindBoundary, named).table(name, Optional.empty());
    }

    private UpstreamResolver inside(Resolver definition) {
        return new UpstreamResolver(definition, dynamicTable, behindBoundary, name -> {});
    }

    @Override
    public Relation staged(StageReference location, List<Option> options) {
        throw refusal("read a stage").withRemedy("Create an external table over it.");
    }

    @Override
    public Plan tableFunction(ObjectName name, TableArguments arguments) {
        throw refusal("read " + name.name());
    }

    @Override
    public Optional<SqlFunction> function(Name name) {
        return catalog.function(name);
    }

    @Override
    public List<Routine> routines(Name name) {
        return catalog.routines(name).stream()
                .map(each -> new Routine(
                        each.name(), each.parameters(), each.returns(), each.body(), inside(each.resolver())))
                .toList();
    }

    @Override
    public List<Row> evaluate(Plan plan) {
        return catalog.evaluate(plan);
    }

    @Override
    public Environment environment() {
        return catalog.environment();
    }

    private static FirnException refusal(String what) {
        return ErrorCode.INVALID_STATEMENT.error("A dynamic table cannot " + what);
    }
}
