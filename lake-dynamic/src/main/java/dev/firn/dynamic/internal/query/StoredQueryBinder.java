package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.bind.Binder;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Binds the queries of dynamic tables, each as its owner. Sources are found by name at each binding, so this is also
 * how the graph of dynamic tables is discovered and checked for cycles.
 */
public final class StoredQueryBinder {
    private final StatementContext context;
    private final Position position;
    private final Set<Name> binding = new LinkedHashSet<>();
    private final Set<String> checked = new HashSet<>();

    /** A query's plan, the binder that made it, and what it names. */
    public record Bound(Plan plan, Binder binder, List<Input> inputs) {}

    /** Starts binding. Errors in stored queries are reported at the position. */
    public StoredQueryBinder(StatementContext context, Position position) {
        this.context = context;
        this.position = position;
    }

    /**
     * Binds the query of a table that is about to be created or changed, and refreshes nothing. It refuses a cycle, and
     * a lag that is shorter than one upstream.
     */
    public Bound check(
            Name table, DynamicTableDefinition.StoredQuery query, Function<Binder, Plan> work, TargetLag lag) {
        return bind(table, context.session().role(), query, upstream -> checked(upstream, lag), work);
    }

    /** Binds a stored query that reads every dynamic table as it is, as a materialized view's does. */
    public Bound bindAlone(Name table, DynamicTableDefinition.StoredQuery query) {
        return bind(
                table,
                query,
                upstream -> asItIs(TableSource.of(context.transaction().tables().load(upstream))));
    }

    /** Refuses a new lag for a table if it is shorter than one upstream. */
    public void checkLag(CatalogObject<DynamicTableDefinition> table, TargetLag lag) {
        bind(table.name(), table.definition().query(), upstream -> checked(upstream, lag));
    }

    private Relation checked(CatalogObject<DynamicTableDefinition> upstream, TargetLag lag) {
        DynamicTableDefinition definition = upstream.definition();
        if (checked.add(upstream.id())) {
            bind(upstream.name(), definition.query(), further -> checked(further, lag));
        }
        if (lag.isShorterThan(definition.lag())) {
            throw ErrorCode.INVALID_OPTION.error("A target lag of " + lag + " is shorter than that of "
                    + upstream.name() + ", which the table reads: " + definition.lag());
        }
        return TableSource.of(context.transaction().tables().load(upstream));
    }

    /** Reads a dynamic table like a base table, with no refresh first. A dry run fills no table, so it takes an empty one. */
    private Relation asItIs(TableSource rows) {
        if (rows.version() == VersionedSource.EMPTY && !context.isDryRun()) {
            throw new UninitializedTable(rows).error();
        }
        return rows;
    }

    /** A table with SCHEDULER = DISABLE is read as it is, like a base table. */
    private Relation follow(TableSource rows, Function<CatalogObject<DynamicTableDefinition>, Relation> upstream) {
        CatalogObject<DynamicTableDefinition> table =
                context.objects().as(DynamicTableDefinition.KIND, rows.table().owner());
        return table.definition().lag().manual() ? asItIs(rows) : upstream.apply(table);
    }

    /** Binds a stored query; the function says what to read for each dynamic table in it. */
    public Bound bind(
            Name table,
            DynamicTableDefinition.StoredQuery query,
            Function<CatalogObject<DynamicTableDefinition>, Relation> upstream) {
        String owner = context.transaction()
                .objects()
                .findAny(DynamicTableDefinition.KIND, table)
                .map(CatalogObject::owner)
                .orElse(context.session().role());
        return bind(
                table,
                owner,
                query,
                upstream,
                binder -> binder.pinnedAt(position).query(Parser.query(query.text())));
    }

    /** Whoever asks, the query is bound as the table's owner. */
    private Bound bind(
            Name table,
            String owner,
            DynamicTableDefinition.StoredQuery query,
            Function<CatalogObject<DynamicTableDefinition>, Relation> upstream,
            Function<Binder, Plan> work) {
        if (!binding.add(table)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Dynamic table " + table + " would read itself, in the cycle " + binding)
                    .on(table);
        }
        try {
            // Only the query that is being defined can be taken to mean a temporary table.
            SessionState caller = binding.size() == 1
                    ? context.session().copy()
                    : context.session().with(SessionState.Temporaries.HIDDEN);
            caller.useRole(owner);
            Set<Name> named = new LinkedHashSet<>();
            Binder binder = new Binder(new UpstreamResolver(
                    context.with(query.session(caller, table)).resolver(),
                    rows -> follow(rows, upstream),
                    this::asItIs,
                    named::add));
            Plan plan = work.apply(binder);
            return new Bound(
                    plan,
                    binder,
                    named.stream()
                            .flatMap(name ->
                                    context.transaction().objects().findAny(DynamicTableDefinition.KIND, name).stream())
                            .map(StoredQueryBinder::input)
                            .toList());
        } finally {
            binding.remove(table);
        }
    }

    public static Input input(CatalogObject<?> object) {
        return new Input(object.name(), object.kind().replace(' ', '_'));
    }
}
