package dev.firn.runtime.internal.jdbc;

import dev.firn.Lakehouse;
import dev.firn.runtime.internal.location.LakehouseLocation;
import dev.firn.runtime.internal.location.LocationParser;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.runtime.spi.HostedLakehouse;
import java.util.HashMap;
import java.util.Map;

/** Lets the connections of a pool share one engine, and so one memory limit. The last to close closes the lakehouse. */
final class SharedLakehouses {
    private record Key(LakehouseLocation home, Settings settings) {}

    /** One connection's hold on a lakehouse, to be released once. */
    record Lease(HostedLakehouse lake, Runnable release) {}

    private final Map<Key, HostedLakehouse> open = new HashMap<>();
    private final Map<Key, Integer> holders = new HashMap<>();

    synchronized Lease lease(String location, Map<String, String> properties) {
        Key key = new Key(LocationParser.home(location), Settings.of(properties, System.getenv()));
        HostedLakehouse lake = open.computeIfAbsent(key, absent -> open(location, properties));
        holders.merge(key, 1, Integer::sum);
        return new Lease(lake, () -> release(key, lake));
    }

    private static HostedLakehouse open(String location, Map<String, String> properties) {
        Lakehouse.Builder builder = Lakehouse.builder();
        properties.forEach(builder::set);
        return HostedLakehouse.of(builder.open(location));
    }

    private synchronized void release(Key key, HostedLakehouse lake) {
        if (holders.merge(key, -1, Integer::sum) == 0) {
            holders.remove(key);
            open.remove(key);
            lake.close();
        }
    }
}
