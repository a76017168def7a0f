/** Cloning a schema or a database, listing a table's versions, and recovery from Fail-safe. */
@NullMarked
package dev.firn.statement.internal.travel;

import org.jspecify.annotations.NullMarked;
