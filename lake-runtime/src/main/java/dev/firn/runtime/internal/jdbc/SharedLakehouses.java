package dev.firn.runtime.internal.jdbc;

import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.location.LakehouseLocation;
import dev.firn.runtime.internal.location.LocationParser;
import dev.firn.runtime.internal.settings.Settings;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** Lets the connections of a pool share one engine, and so one memory limit. The last to close closes the lakehouse. */
final class SharedLakehouses {
    private record Key(LakehouseLocation home, Settings settings) {}

    /** One connection's hold on a lakehouse, to be released once. */
    record Lease(OpenLakehouse lake, Runnable release) {}

    private final Map<Key, OpenLakehouse> open = new HashMap<>();
    private final Map<Key, Integer> holders = new HashMap<>();

    synchronized Lease lease(String location, Map<String, String> properties) {
        Key key = new Key(LocationParser.home(location), Settings.of(properties, System.getenv()));
        OpenLakehouse lake = open.computeIfAbsent(
                key, absent -> OpenLakehouse.open(location, key.settings(), Instruments.of(Clock.systemUTC())));
        holders.merge(key, 1, Integer::sum);
        return new Lease(lake, () -> release(key, lake));
    }

    private synchronized void release(Key key, OpenLakehouse lake) {
        if (holders.merge(key, -1, Integer::sum) == 0) {
            holders.remove(key);
            open.remove(key);
            lake.close();
        }
    }
}
