/** Splits scripts into statements, and turns ANTLR's parse trees into the syntax tree. */
@NullMarked
package dev.firn.sql.internal.parse;

import org.jspecify.annotations.NullMarked;
