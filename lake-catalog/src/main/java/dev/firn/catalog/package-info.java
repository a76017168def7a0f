/** Catalog integrations, and the plug-in interface for other kinds of external catalog. */
@NullMarked
package dev.firn.catalog;

import org.jspecify.annotations.NullMarked;
