/** Reads XML files. */
@NullMarked
package dev.firn.external.internal.read.xml;

import org.jspecify.annotations.NullMarked;
