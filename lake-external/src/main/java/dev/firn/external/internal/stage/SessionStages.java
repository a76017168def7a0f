package dev.firn.external.internal.stage;

import dev.firn.external.StageSpec;
import dev.firn.external.Stages;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The stages as one session reaches them. */
final class SessionStages extends SessionObjects.OfSpecs<StageDefinition, StageSpec> implements Stages {
    SessionStages(StatementRunner runner) {
        super(new StageService(), runner);
    }
}
