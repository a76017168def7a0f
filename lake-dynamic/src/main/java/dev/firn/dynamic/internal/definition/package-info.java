/** What the metastore holds of a dynamic table or a materialized view. The names of record components are stored. */
@NullMarked
package dev.firn.dynamic.internal.definition;

import org.jspecify.annotations.NullMarked;
