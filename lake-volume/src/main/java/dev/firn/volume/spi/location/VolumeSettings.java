package dev.firn.volume.spi.location;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What all the volumes of a lakehouse share.
 *
 * @param cacheFolder where copies of remote files are kept; made at first need, and safe to share between processes
 * @param cacheBytes the most that the cache keeps; files in use may take more for as long as they are used
 * @param s3Endpoint the server for S3 locations that name none
 * @param environment the variables that {@code env:NAME} and the {@code AWS_*} endpoint and region are read from
 */
public record VolumeSettings(
        Path cacheFolder, long cacheBytes, Optional<String> s3Endpoint, Map<String, String> environment) {

    /** Returns settings with this process's environment and no endpoint of their own. */
    public static VolumeSettings of(Path cacheFolder, long cacheBytes) {
        return new VolumeSettings(cacheFolder, cacheBytes, Optional.empty(), System.getenv());
    }

    @Override
    public String toString() {
        return "VolumeSettings[" + cacheFolder + ", " + cacheBytes + " bytes]";
    }
}
