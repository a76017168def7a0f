/** Reads files of JSON documents. */
@NullMarked
package dev.firn.external.internal.read.json;

import org.jspecify.annotations.NullMarked;
