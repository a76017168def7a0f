package dev.firn.external;

import dev.firn.api.ObjectCollection;

/** The named file formats of a lakehouse. {@link #createOrAlter} changes any option but the type. */
public interface FileFormats extends ObjectCollection<FileFormatSpec, FileFormatSpec> {}
