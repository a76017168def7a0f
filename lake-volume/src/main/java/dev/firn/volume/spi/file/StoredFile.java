package dev.firn.volume.spi.file;

import java.time.Instant;

/**
 * A file as a listing shows it.
 *
 * @param location its full location
 * @param etag changes whenever the content does
 */
public record StoredFile(String location, long size, String etag, Instant modified) {}
