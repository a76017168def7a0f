package dev.firn.dynamic.internal.table;

import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.CatalogObjects;
import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.engine.internal.session.Parameter;
import dev.firn.engine.internal.session.SessionState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A dynamic table, as the catalog stores it. Its rows are in the Iceberg table that it owns.
 *
 * @param text the whole CREATE statement
 * @param iceberg whether it was declared with the word ICEBERG
 * @param fullReason why every refresh runs the whole query; absent for an incremental table
 * @param frozen the condition of IMMUTABLE WHERE
 * @param frontier absent until the first refresh
 * @param suspension absent if it was never suspended
 */
public record Definition(
        StoredQuery query,
        String text,
        boolean iceberg,
        Lag lag,
        Optional<Name> warehouse,
        Mode mode,
        Optional<String> fullReason,
        Optional<String> frozen,
        Optional<Frontier> frontier,
        Optional<Suspension> suspension,
        boolean cloned,
        Track track) {
    public static final ObjectKind<Definition> KIND = ObjectKind.relation("DYNAMIC TABLE", Definition.class);

    /** The REFRESH_MODE that was asked for. */
    public enum Mode {
        AUTO,
        INCREMENTAL,
        ADAPTIVE,
        FULL
    }

    /**
     * A query, with all of the creating session that its meaning depends on.
     *
     * @param schema where its names are looked up; empty for the table's own schema, wherever that is
     * @param parameters by the names of {@link Parameter}
     * @param columns what it gave when the table was created
     */
    public record StoredQuery(String text, List<String> schema, Map<String, String> parameters, List<Field> columns) {
        /** Returns the state to bind the query in, whoever refreshes the table with this name. */
        public SessionState session(SessionState caller, Name table) {
            SessionState session = caller.beside(table);
            if (!schema.isEmpty()) {
                session.use(schema);
            }
            parameters.forEach((name, value) -> session.set(Parameter.valueOf(name), value));
            return session;
        }
    }

    /** Returns the mode with AUTO resolved. */
    public Mode shownMode() {
        return mode != Mode.AUTO ? mode : fullReason.isPresent() ? Mode.FULL : Mode.INCREMENTAL;
    }

    /** Returns an object that is known to have a definition, with it typed. */
    public static CatalogObject<Definition> of(CatalogObject<?> object, CatalogObjects objects) {
        return objects.as(KIND, object);
    }

    /** Tells whether the table itself is suspended, whatever those upstream are. */
    public boolean isSuspended() {
        return suspension.filter(Suspension::lasts).isPresent();
    }

    public Definition withFrontier(Frontier other) {
        return withState(Optional.of(other), suspension, cloned, track);
    }

    public Definition withSuspension(Suspension other) {
        return withState(frontier, Optional.of(other), cloned, track);
    }

    public Definition withTrack(Track other) {
        return withState(frontier, suspension, cloned, other);
    }

    /** Returns the definition of a clone, which is suspended, has no frontier yet, and looks names up in this schema. */
    public Definition asClone(List<String> schema, Instant now) {
        Suspension suspended = Suspension.since(now, Suspension.Reason.CLONED_AUTO_SUSPENDED);
        return withQuery(new StoredQuery(query.text(), schema, query.parameters(), query.columns()))
                .withState(Optional.empty(), Optional.of(suspended), true, track.forgiven());
    }

    private Definition withState(Optional<Frontier> at, Optional<Suspension> suspended, boolean clone, Track record) {
        return new Definition(
                query, text, iceberg, lag, warehouse, mode, fullReason, frozen, at, suspended, clone, record);
    }

    public Definition withQuery(StoredQuery other) {
        return new Definition(
                other, text, iceberg, lag, warehouse, mode, fullReason, frozen, frontier, suspension, cloned, track);
    }

    public Definition withFrozen(Optional<String> other) {
        return new Definition(
                query, text, iceberg, lag, warehouse, mode, fullReason, other, frontier, suspension, cloned, track);
    }

    public Definition withSchedule(Lag otherLag, Optional<Name> otherWarehouse) {
        return new Definition(
                query,
                text,
                iceberg,
                otherLag,
                otherWarehouse,
                mode,
                fullReason,
                frozen,
                frontier,
                suspension,
                cloned,
                track);
    }
}
