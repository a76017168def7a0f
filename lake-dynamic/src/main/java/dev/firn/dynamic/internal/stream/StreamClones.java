package dev.firn.dynamic.internal.stream;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;

/** In a cloned schema or database, a stream on something that was cloned too follows the clone, from the cloning on. */
final class StreamClones implements Cloner {
    @Override
    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
        CatalogObject<StreamDefinition> stream = context.objects().as(StreamDefinition.KIND, copy);
        StreamDefinition definition = stream.definition();

        Optional<CatalogObject<?>> source =
                Optional.ofNullable(all.ids().get(definition.source())).flatMap(context.objects()::byId);
        if (source.isEmpty()) {
            pinIfReadable(stream, context);
            return;
        }
        try {
            TrackedSource tracked = new TrackedSource(source.get(), context);
            StreamOffset offset =
                    tracked.offset(Optional.empty(), definition.offset().initial());
            OpenStream.store(
                    stream,
                    definition
                            .on(source.get())
                            .moved(offset, offset, context.now().plus(tracked.retention())),
                    context.transaction());
        } catch (FirnException e) {
            // A view that no longer binds is cloned all the same, and so is its stream, which says so when it is read.
            if (e.code() == ErrorCode.STORAGE_FAILURE
                    || e.code() == ErrorCode.CANCELLED
                    || e.code() == ErrorCode.CONFLICT) {
                throw e;
            }
            context.objects().update(stream.withDefinition(definition.on(source.get())));
        }
    }

    /** Pins the snapshots at the offset of a clone, unless it is stale and they may be gone. */
    static void pinIfReadable(CatalogObject<StreamDefinition> stream, StatementContext context) {
        if (OpenStream.problem(stream.definition(), context).isEmpty()) {
            OpenStream.pin(stream, context.transaction());
        }
    }
}
