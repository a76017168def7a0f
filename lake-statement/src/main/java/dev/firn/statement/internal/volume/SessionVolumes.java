package dev.firn.statement.internal.volume;

import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;
import dev.firn.volume.VolumeSpec;
import dev.firn.volume.Volumes;

/** The external volumes as one session reaches them. */
final class SessionVolumes extends SessionObjects.OfSpecs<ExternalVolume, VolumeSpec> implements Volumes {
    SessionVolumes(StatementRunner runner) {
        super(new VolumeService(), runner);
    }
}
