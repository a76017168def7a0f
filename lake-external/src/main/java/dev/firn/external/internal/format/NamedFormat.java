package dev.firn.external.internal.format;

import dev.firn.catalog.internal.object.ObjectKind;

/** What CREATE FILE FORMAT stores. */
public record NamedFormat(FileFormat format) {
    public static final ObjectKind<NamedFormat> KIND =
            ObjectKind.of("FILE FORMAT", ObjectKind.Level.SCHEMA, NamedFormat.class);
}
