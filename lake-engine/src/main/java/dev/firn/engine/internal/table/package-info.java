/**
 * What scans and writes both know of a table: the columns of its data files, its rows' addresses and identities, and
 * its files' metrics.
 */
@NullMarked
package dev.firn.engine.internal.table;

import org.jspecify.annotations.NullMarked;
