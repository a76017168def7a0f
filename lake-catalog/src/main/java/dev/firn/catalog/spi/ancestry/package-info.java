/** What a table remembers of its writes (batch ids, loaded files, deleted keys), in a form that follows rollbacks. */
@NullMarked
package dev.firn.catalog.spi.ancestry;

import org.jspecify.annotations.NullMarked;
