/** Binds FROM clauses: tables, views, joins, FLATTEN, PIVOT and SAMPLE. */
@NullMarked
package dev.firn.sql.internal.bind.from;

import org.jspecify.annotations.NullMarked;
