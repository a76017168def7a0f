package dev.firn.external.internal.format;

import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;

/** What CREATE FILE FORMAT stores. */
public record FileFormatDefinition(FileFormat format) {
    public static final ObjectKind<FileFormatDefinition> KIND = ObjectKind.of(
                    "FILE FORMAT", ObjectKind.Level.SCHEMA, FileFormatDefinition.class)
            .granting(Privilege.USAGE)
            .with(ObjectKind.Flag.FREE_IF_TEMPORARY)
            .listedAt(110);
}
