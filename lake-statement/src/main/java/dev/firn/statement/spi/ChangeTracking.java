package dev.firn.statement.spi;

import dev.firn.api.Name;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import java.util.Map;

/** How queries reach the CHANGES clause and stream offsets, which a later module implements. */
public interface ChangeTracking {
    /**
     * A stream's offset.
     *
     * @param versions the snapshot of each table beneath it, by object id
     */
    record Standing(HistoryPoint point, Map<String, Long> versions) {}

    /** Opens a CHANGES clause on a table or view. */
    Relation changes(CatalogObject<?> source, Resolver.Period period, StatementContext context);

    /** Answers {@code AT(STREAM => name)}. */
    Standing standing(Name stream, StatementContext context);
}
