/** Writes SQL text for users: quoted names, literals and types, and statements with their secrets masked. */
@NullMarked
package dev.firn.sql.spi.text;

import org.jspecify.annotations.NullMarked;
