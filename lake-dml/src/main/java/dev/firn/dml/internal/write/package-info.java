/** INSERT, UPDATE, DELETE, MERGE and upserts: each binds its statement, and stages one snapshot for each table. */
@NullMarked
package dev.firn.dml.internal.write;

import org.jspecify.annotations.NullMarked;
