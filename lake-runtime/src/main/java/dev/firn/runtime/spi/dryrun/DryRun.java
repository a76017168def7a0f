package dev.firn.runtime.spi.dryrun;

import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.volume.spi.file.FileOperation;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/**
 * Checks scripts without running them. No statement of a dry run writes anything. Should one try, it fails: the lakehouse
 * is opened so that it refuses every commit, and every writing or deleting of a file.
 */
public final class DryRun implements AutoCloseable {
    private final OpenLakehouse lake;
    private final OpenSession session;
    private volatile boolean open;

    /** Opens a lakehouse with the settings of the environment. One that does not exist is made first. */
    public DryRun(String location) {
        Instruments guards = Instruments.of(Clock.systemUTC())
                .withMetastore(Guarded::new)
                .withFiles(operation -> {
                    if (operation.kind() == FileOperation.Kind.WRITE || operation.kind() == FileOperation.Kind.DELETE) {
                        refuse();
                    }
                });
        lake = OpenLakehouse.open(location, Settings.of(Map.of(), System.getenv()), guards);
        open = true;
        session = lake.session();
        session.beginDryRun();
    }

    /** Returns the session in which the scripts are checked. */
    public Session session() {
        return session;
    }

    /** Fails at the first statement that is wrong; otherwise returns how many there are. */
    public int check(String script) {
        session.executeScript(script);
        return Parser.split(script).size();
    }

    @Override
    public void close() {
        lake.close();
    }

    private void refuse() {
        if (open) {
            throw ErrorCode.INTERNAL.error("A statement tried to write during a dry run");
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
