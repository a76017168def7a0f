/** Where a lakehouse is (a folder, a bucket or PostgreSQL), and the metastore and the defaults that follow from that. */
@NullMarked
package dev.firn.runtime.internal.location;

import org.jspecify.annotations.NullMarked;
