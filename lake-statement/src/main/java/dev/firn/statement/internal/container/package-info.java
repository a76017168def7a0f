/** Databases, catalog-linked ones among them, and schemas. */
@NullMarked
package dev.firn.statement.internal.container;

import org.jspecify.annotations.NullMarked;
