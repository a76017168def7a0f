package dev.firn.volume;

import dev.firn.api.Name;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.Lists;
import java.util.List;
import java.util.Map;

/**
 * An external volume: the storage that Iceberg tables keep their files in.
 *
 * <pre>{@code
 * session.volumes().createOrAlter(VolumeSpec.named("lake").at("s3://bucket/lake/"));
 * }</pre>
 */
public final class VolumeSpec extends ObjectSpec<VolumeSpec> {
    private static final Key<List<Map.Entry<String, StorageSpec>>> LOCATIONS = new Key<>("locations");
    private static final Key<Boolean> ALLOW_WRITES = new Key<>("allowWrites");

    private VolumeSpec(Values values) {
        super(values, VolumeSpec::new);
    }

    /** Starts the spec of a volume, which needs a location. */
    public static VolumeSpec named(String name) {
        return new VolumeSpec(Values.named(Name.parse(name)));
    }

    /** Puts the volume at a URL, which is reached with the lakehouse's endpoint and the AWS default chain. */
    public VolumeSpec at(String url) {
        return at(StorageSpec.at(url));
    }

    /** Gives the volume this one location, under the name {@code default}. */
    public VolumeSpec at(StorageSpec storage) {
        return with(LOCATIONS, List.of(Map.entry("default", storage)));
    }

    /** Adds a location with a name of its own. Tables use the first. */
    public VolumeSpec location(String name, StorageSpec storage) {
        return locations(Lists.append(locations(), Map.entry(name, storage)));
    }

    /** Replaces all the locations. */
    public VolumeSpec locations(List<Map.Entry<String, StorageSpec>> locations) {
        return with(
                LOCATIONS,
                locations.stream()
                        .map(named -> Map.entry(named.getKey(), named.getValue()))
                        .toList());
    }

    /** Returns the locations with their names, the active one first. */
    public List<Map.Entry<String, StorageSpec>> locations() {
        return get(LOCATIONS).orElse(List.of());
    }

    /** Tells whether Firn may write in the volume, as it may by default. */
    public boolean allowWrites() {
        return get(ALLOW_WRITES).orElse(true);
    }

    /** Says whether Firn may write in the volume. */
    public VolumeSpec allowWrites(boolean allow) {
        return with(ALLOW_WRITES, allow ? null : false);
    }
}
