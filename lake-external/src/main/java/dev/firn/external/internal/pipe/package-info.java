/** Pipes, which run a stored COPY on each new file once. */
@NullMarked
package dev.firn.external.internal.pipe;

import org.jspecify.annotations.NullMarked;
