/** GET_DDL. */
@NullMarked
package dev.firn.statement.internal.ddl;

import org.jspecify.annotations.NullMarked;
