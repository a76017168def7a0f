/** Following external tables whose files were removed or overwritten, by computing those files' partitions again. */
@NullMarked
package dev.firn.dynamic.internal.partition;

import org.jspecify.annotations.NullMarked;
