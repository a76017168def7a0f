/** SHOW, DESCRIBE and INFORMATION_SCHEMA for tables, and the listings that cover relations of every kind. */
@NullMarked
package dev.firn.dml.internal.describe;

import org.jspecify.annotations.NullMarked;
