package dev.firn.dynamic;

import dev.firn.api.ObjectCollection;

/**
 * The streams of a lakehouse. {@link #createOrAlter} keeps the offset of a stream that exists, and refuses to change its
 * source or its mode. {@link #createOrReplace} starts anew, and so drops the changes that were not consumed.
 */
public interface Streams extends ObjectCollection<StreamSpec, ChangeStream> {}
