/** Turns position deletes, deletion vectors and equality deletes into the addresses of the rows that they remove. */
@NullMarked
package dev.firn.engine.internal.deletes;

import org.jspecify.annotations.NullMarked;
