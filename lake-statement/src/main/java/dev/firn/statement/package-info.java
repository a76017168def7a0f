/** Databases, schemas and views, as specs and as the collections that a session hands out. */
@NullMarked
package dev.firn.statement;

import org.jspecify.annotations.NullMarked;
