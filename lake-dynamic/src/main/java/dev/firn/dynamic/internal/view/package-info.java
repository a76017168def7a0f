/** The materialized view as a kind of object. It is stored as a dynamic table that its readers refresh. */
@NullMarked
package dev.firn.dynamic.internal.view;

import org.jspecify.annotations.NullMarked;
