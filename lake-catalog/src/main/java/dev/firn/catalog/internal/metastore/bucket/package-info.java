/** A metastore that is a numbered log of files in a bucket. */
@NullMarked
package dev.firn.catalog.internal.metastore.bucket;

import org.jspecify.annotations.NullMarked;
