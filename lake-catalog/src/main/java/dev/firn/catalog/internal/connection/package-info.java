/** Talks to external catalogs: connections, their errors, and delivery of a commit until its outcome is known. */
@NullMarked
package dev.firn.catalog.internal.connection;

import org.jspecify.annotations.NullMarked;
