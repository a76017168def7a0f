package dev.firn.external.internal.pipe;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.Pipe;
import dev.firn.external.PipeSpec;
import dev.firn.external.Pipes;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The pipes as one session reaches them. */
final class SessionPipes extends SessionObjects<PipeDefinition, PipeSpec, Pipe> implements Pipes {
    SessionPipes(StatementRunner runner) {
        super(new PipeService(), runner);
    }

    @Override
    protected Pipe handle(CatalogObject<PipeDefinition> pipe, StatementContext context) {
        return new SessionPipe(pipe.name(), runner());
    }
}
