/** External tables: their columns and partitions, the registry of their files, and the scans that read those files. */
@NullMarked
package dev.firn.external.internal.table;

import org.jspecify.annotations.NullMarked;
