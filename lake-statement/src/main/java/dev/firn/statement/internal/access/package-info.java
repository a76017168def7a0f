/** Roles, users and grants, and the privilege that each statement takes. */
@NullMarked
package dev.firn.statement.internal.access;

import org.jspecify.annotations.NullMarked;
