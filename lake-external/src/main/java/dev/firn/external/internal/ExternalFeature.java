package dev.firn.external.internal;

import dev.firn.engine.internal.statement.Feature;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.external.internal.format.FormatStatements;
import dev.firn.external.internal.stage.StageStatements;
import dev.firn.external.internal.table.ExternalTableStatements;

/** Stages, file formats and external tables. */
public final class ExternalFeature implements Feature {
    @Override
    public void install(Registry registry) {
        FormatStatements.install(registry);
        StageStatements.install(registry);
        ExternalTableStatements.install(registry);
    }
}
