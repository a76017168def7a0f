/** The contract of a metastore: a versioned map from keys to text, with one atomic, conditional commit. */
@NullMarked
package dev.firn.catalog.spi.metastore;

import org.jspecify.annotations.NullMarked;
