package dev.firn.statement.internal.volume;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;
import dev.firn.volume.VolumeSpec;
import dev.firn.volume.Volumes;

/** The external volumes as one session reaches them. */
final class SessionVolumes extends SessionObjects<ExternalVolume, VolumeSpec, VolumeSpec> implements Volumes {
    SessionVolumes(StatementRunner runner) {
        super(new VolumeService(), runner);
    }

    @Override
    protected VolumeSpec handle(CatalogObject<ExternalVolume> volume, StatementContext context) {
        return spec(volume, context);
    }
}
