/** Reads Avro container files. */
@NullMarked
package dev.firn.external.internal.read.avro;

import org.jspecify.annotations.NullMarked;
