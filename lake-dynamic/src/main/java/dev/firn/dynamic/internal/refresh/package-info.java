/** Refreshing dynamic tables: choosing how to bring a table's rows up to date, committing them, and recording the attempt. */
@NullMarked
package dev.firn.dynamic.internal.refresh;

import org.jspecify.annotations.NullMarked;
