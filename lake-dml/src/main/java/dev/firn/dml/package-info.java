/** Tables: their specs, the reading and writing of their rows, and their upkeep. */
@NullMarked
package dev.firn.dml;

import org.jspecify.annotations.NullMarked;
