/**
 * Reads staged files of any format as a plan, for COPY, external tables and queries of a stage. Each format has a
 * package below this one.
 */
@NullMarked
package dev.firn.external.internal.read;

import org.jspecify.annotations.NullMarked;
