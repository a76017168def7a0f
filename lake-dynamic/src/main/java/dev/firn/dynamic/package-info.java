/** What follows change: dynamic tables, streams and tasks, each with its spec, its collection and its handle. */
@NullMarked
package dev.firn.dynamic;

import org.jspecify.annotations.NullMarked;
