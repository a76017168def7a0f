/** Binds queries: SELECT blocks, WITH, set operations, ORDER BY and LIMIT. */
@NullMarked
package dev.firn.sql.internal.bind.query;

import org.jspecify.annotations.NullMarked;
