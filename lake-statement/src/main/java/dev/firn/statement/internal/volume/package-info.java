/** External volumes. */
@NullMarked
package dev.firn.statement.internal.volume;

import org.jspecify.annotations.NullMarked;
