/** SELECT, session variables, and the system functions that run as statements. */
@NullMarked
package dev.firn.statement.internal.query;

import org.jspecify.annotations.NullMarked;
