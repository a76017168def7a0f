/**
 * Plans the scan of a snapshot: which data files a filter keeps, and the plan that reads them without their deleted
 * rows.
 */
@NullMarked
package dev.firn.engine.internal.scan;

import org.jspecify.annotations.NullMarked;
