/** Where a metastore physically is, which tells a lakehouse from its copies. */
@NullMarked
package dev.firn.catalog.internal.site;

import org.jspecify.annotations.NullMarked;
