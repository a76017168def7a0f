package dev.firn.external;

import java.time.Instant;

/**
 * A file that an external table reads, as it was when it was registered.
 *
 * @param name its path from the bucket's root, as METADATA$FILENAME gives it
 * @param size in bytes
 * @param etag changes whenever the content does
 * @param lastModified when it was written
 * @param registeredOn when the table took this version of it
 */
public record RegisteredFile(String name, long size, String etag, Instant lastModified, Instant registeredOn) {}
