package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import java.time.Instant;
import java.util.Optional;

/**
 * Where the files of a table are, whether it exists or has been dropped. None has been read to make this.
 *
 * @param volume which may have been dropped too
 * @param baseLocation the table's folder, relative to the volume; a clone also reads files in its source's
 * @param keptUntil for a dropped table, the end of its Fail-safe
 */
public record KeptTable(
        CatalogObject<?> owner,
        CatalogObject<ExternalVolume> volume,
        String baseLocation,
        String metadataLocation,
        Optional<Instant> keptUntil) {}
