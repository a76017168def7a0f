/** Rewrites that keep a plan's meaning and make DuckDB plan it or run it faster. */
@NullMarked
package dev.firn.engine.internal.duckdb.rewrite;

import org.jspecify.annotations.NullMarked;
