/** The Iceberg REST catalog. */
@NullMarked
package dev.firn.server.internal.rest;

import org.jspecify.annotations.NullMarked;
