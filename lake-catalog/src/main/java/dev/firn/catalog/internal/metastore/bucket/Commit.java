package dev.firn.catalog.internal.metastore.bucket;

import dev.firn.catalog.spi.metastore.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One file of the log.
 *
 * @param parent the id of the commit before it, so that a log which was replaced or patched together is noticed
 */
record Commit(String id, String parent, Map<String, String> puts, List<String> deletes, List<Event> events) {
    /** An event of the history. Times are milliseconds since 1970. */
    record Event(String topic, long version, String value, long at, long keepUntil) {}

    /** Returns the commit that would come next after a state. */
    static Commit after(State state, String id, List<Change> changes) {
        Map<String, String> puts = new TreeMap<>();
        Set<String> deletes = new TreeSet<>();
        List<Event> events = new ArrayList<>();
        for (Change change : changes) {
            if (change instanceof Change.Put put) {
                deletes.remove(put.key());
                puts.put(put.key(), put.value());
            } else if (change instanceof Change.Delete delete) {
                puts.remove(delete.key());
                deletes.add(delete.key());
            } else if (change instanceof Change.Append event) {
                events.add(new Event(
                        event.topic(),
                        state.version() + 1,
                        event.value(),
                        event.at().toEpochMilli(),
                        event.keepUntil().toEpochMilli()));
            }
        }
        return new Commit(id, state.lastId(), puts, List.copyOf(deletes), events);
    }
}
