/**
 * What the binder and its callers exchange: how names resolve to tables, views and functions, and which columns are in
 * scope.
 */
@NullMarked
package dev.firn.sql.spi.resolve;

import org.jspecify.annotations.NullMarked;
