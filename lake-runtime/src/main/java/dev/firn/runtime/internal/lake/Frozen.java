package dev.firn.runtime.internal.lake;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.dynamic.internal.refresh.Outcome;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.volume.spi.file.FileOperation;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** A lakehouse that nothing can change once it is open: a commit, or the writing or deleting of a file, is cancelled. */
public final class Frozen {
    private volatile boolean open;

    private Frozen() {}

    /** Opens a lakehouse with the settings of the environment. One that does not exist is made first. */
    public static OpenLakehouse open(String location) {
        Frozen frozen = new Frozen();
        Instruments guards = Instruments.of(Clock.systemUTC())
                .withMetastore(metastore -> frozen.new Guarded(metastore))
                .withFiles(operation -> {
                    if (operation.kind() == FileOperation.Kind.WRITE || operation.kind() == FileOperation.Kind.DELETE) {
                        frozen.refuse();
                    }
                });
        OpenLakehouse lake = OpenLakehouse.open(location, Settings.of(Map.of(), System.getenv()), guards);
        frozen.open = true;
        return lake;
    }

    private void refuse() {
        if (open) {
            throw ErrorCode.CANCELLED.error("A dry run changes nothing");
        }
    }

    private final class Guarded implements Metastore {
        private final Metastore metastore;

        Guarded(Metastore metastore) {
            this.metastore = metastore;
        }

        @Override
        public View view() {
            return metastore.view();
        }

        @Override
        public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
            refuse();
            return metastore.commit(id, conditions, changes);
        }

        @Override
        public boolean landed(String id) {
            return !open && metastore.landed(id);
        }

        @Override
        public void close() {
            metastore.close();
        }
    }
}
