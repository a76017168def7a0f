package dev.firn.runtime.internal.lake;

import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.metastore.Metastore.View;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Counts a metastore's commits by their outcome. */
final class CountedMetastore implements Metastore {
    private final Metastore metastore;
    private final LongAdder done = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final LongAdder unknown = new LongAdder();

    CountedMetastore(Metastore metastore) {
        this.metastore = metastore;
    }

    Map<String, LongAdder> commits() {
        return Map.of("done", done, "refused", refused, "unknown", unknown);
    }

    @Override
    public View view() {
        return metastore.view();
    }

    @Override
    public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
        try {
            Outcome outcome = metastore.commit(id, conditions, changes);
            (outcome == Outcome.DONE ? done : refused).increment();
            return outcome;
        } catch (RuntimeException e) {
            unknown.increment();
            throw e;
        }
    }

    @Override
    public boolean landed(String id) {
        return metastore.landed(id);
    }

    @Override
    public void requireWhole() {
        metastore.requireWhole();
    }

    @Override
    public void close() {
        metastore.close();
    }
}
