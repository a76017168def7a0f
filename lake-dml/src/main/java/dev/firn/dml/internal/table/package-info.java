/** The object type TABLE: creating tables from specs, altering them, and registering externally managed ones. */
@NullMarked
package dev.firn.dml.internal.table;

import org.jspecify.annotations.NullMarked;
