/** Prints rows as a table, as CSV or as JSON. */
@NullMarked
package dev.firn.cli.internal.output;

import org.jspecify.annotations.NullMarked;
