/** Object types, their services and SQL adapters, and the DDL that all kinds of object share. */
@NullMarked
package dev.firn.statement.spi.ddl;

import org.jspecify.annotations.NullMarked;
