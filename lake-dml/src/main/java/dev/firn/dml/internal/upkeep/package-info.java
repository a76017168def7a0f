/** Table maintenance: compaction, reclustering, manifest rewrites, snapshot expiry and the removal of orphan files. */
@NullMarked
package dev.firn.dml.internal.upkeep;

import org.jspecify.annotations.NullMarked;
