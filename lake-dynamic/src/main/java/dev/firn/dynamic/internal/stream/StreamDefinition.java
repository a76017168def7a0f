package dev.firn.dynamic.internal.stream;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.StreamMode;
import java.time.Instant;

/**
 * A stream, as the catalog stores it.
 *
 * @param source the id of a table or view
 * @param sourceName its name and {@code sourceKind} its kind when the stream was created, for when it is gone
 * @param previous the offset before its last move, from which the transaction that moved it goes on reading
 */
public record StreamDefinition(
        String source,
        Name sourceName,
        String sourceKind,
        StreamMode mode,
        StreamOffset offset,
        StreamOffset previous,
        Instant staleAfter) {
    public static final ObjectKind<StreamDefinition> KIND = ObjectKind.relation("STREAM", StreamDefinition.class)
            .granting(Privilege.SELECT)
            .with(ObjectKind.Flag.READ_AS_CALLER)
            .listedAt(70);

    StreamDefinition moved(StreamOffset from, StreamOffset to, Instant until) {
        return new StreamDefinition(source, sourceName, sourceKind, mode, to, from, until);
    }

    StreamDefinition on(CatalogObject<?> other) {
        return new StreamDefinition(other.id(), other.name(), sourceKind, mode, offset, previous, staleAfter);
    }
}
