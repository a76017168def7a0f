package dev.firn.dynamic.internal.query;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Finds out what stored queries read, by binding them. It refreshes nothing, and a query that does not bind is no
 * error.
 */
public final class Lineage {
    private final StatementContext context;

    public Lineage(StatementContext context) {
        this.context = context.with(context.session().with(SessionState.Temporaries.HIDDEN));
    }

    /**
     * The dynamic tables that a table reads directly.
     *
     * @param complete whether its query bound to the end; if not, there may be more
     */
    public record Found(List<CatalogObject<DynamicTableDefinition>> tables, boolean complete) {}

    public Found upstream(CatalogObject<DynamicTableDefinition> table) {
        List<CatalogObject<DynamicTableDefinition>> found = new ArrayList<>();
        return new Found(found, bindIfPossible(table, found::add).isPresent());
    }

    /** Returns what a table's query names: now, or if it does not bind, when it was defined. */
    public List<Input> inputs(CatalogObject<DynamicTableDefinition> table) {
        return bindIfPossible(table, upstream -> {})
                .map(StoredQueryBinder.Bound::inputs)
                .orElse(table.definition().status().revision().inputs());
    }

    /**
     * Binds a query, and ignores every failure but a cancellation. Callers go through all tables, and the refresh of a
     * broken one reports what is wrong with it.
     */
    private Optional<StoredQueryBinder.Bound> bindIfPossible(
            CatalogObject<DynamicTableDefinition> table, Consumer<CatalogObject<DynamicTableDefinition>> met) {
        try {
            return bind(table, met, Optional::of);
        } catch (RuntimeException | Error e) {
            if (Failures.of(e).code() == ErrorCode.CANCELLED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Returns the columns that no two of a table's rows share, if its query binds and shows that there are such. */
    public Optional<List<Integer>> uniqueKey(CatalogObject<DynamicTableDefinition> table, List<TableColumn> columns) {
        return bind(
                table,
                upstream -> {},
                bound -> bound.plan().output().size() == columns.size()
                        ? new BoundQuery(bound.plan(), columns, bound.binder(), false).uniqueKey()
                        : Optional.empty());
    }

    /**
     * Restates a frontier for a clone whose query reads clones. It stays as it is, and so leads to a reinitialisation,
     * unless the query means just what it did with each clone in the place of its original.
     *
     * @param clones their ids, by the id of each original
     */
    public Frontier transfer(
            Frontier frontier, CatalogObject<DynamicTableDefinition> clone, Map<String, String> clones) {
        IcebergTable rows = context.transaction().tables().dropped().load(clone);
        DynamicTableDefinition definition = clone.definition();
        return bind(
                        clone,
                        upstream -> {},
                        bound -> BoundQuery.shape(bound.plan())
                                        .equals(definition.query().columns())
                                ? transfer(
                                        frontier,
                                        new BoundQuery(bound.plan(), rows.columns(), bound.binder(), definition),
                                        rows,
                                        clones)
                                : Optional.empty())
                .orElse(frontier);
    }

    private static Optional<Frontier> transfer(
            Frontier frontier, BoundQuery query, IcebergTable rows, Map<String, String> clones) {
        Map<String, String> originals = new HashMap<>();
        clones.forEach((original, clone) -> originals.put(clone, original));
        boolean same = Fingerprint.matches(frontier.fingerprint(), Fingerprint.of(query, rows, originals));
        if (!same && !Fingerprint.isOutdated(frontier.fingerprint())) {
            return Optional.empty();
        }
        Map<String, Long> sources = new HashMap<>();
        for (String id : query.sources().keySet()) {
            sources.put(id, frontier.sources().getOrDefault(originals.getOrDefault(id, id), VersionedSource.EMPTY));
        }
        return Optional.of(new Frontier(
                frontier.dataTimestamp(),
                same ? Fingerprint.of(query, rows) : frontier.fingerprint(),
                sources,
                frontier.frozen(),
                frontier.snapshot(),
                frontier.state()));
    }

    private <T> Optional<T> bind(
            CatalogObject<DynamicTableDefinition> table,
            Consumer<CatalogObject<DynamicTableDefinition>> met,
            Function<StoredQueryBinder.Bound, Optional<T>> then) {
        try {
            return then.apply(new StoredQueryBinder(context, Position.NONE)
                    .bind(table.name(), table.definition().query(), upstream -> {
                        met.accept(upstream);
                        return TableSource.of(context.transaction().tables().load(upstream));
                    }));
        } catch (FirnException e) {
            // The classes of a user's mistakes in a statement, which the table's next refresh reports.
            if (e.code().sqlState().matches("(42|22|55000|0A).*")) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
