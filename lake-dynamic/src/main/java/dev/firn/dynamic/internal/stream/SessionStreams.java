package dev.firn.dynamic.internal.stream;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.ChangeStream;
import dev.firn.dynamic.StreamSpec;
import dev.firn.dynamic.Streams;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The streams as one session reaches them. */
final class SessionStreams extends SessionObjects<StreamDefinition, StreamSpec, ChangeStream> implements Streams {
    SessionStreams(StatementRunner runner) {
        super(new StreamService(), runner);
    }

    @Override
    protected ChangeStream handle(CatalogObject<StreamDefinition> stream, StatementContext context) {
        return new SessionStream(stream.name(), runner());
    }
}
