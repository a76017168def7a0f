/** Users, roles, privileges and grants, and the check of what an actor may do. */
@NullMarked
package dev.firn.catalog.spi.access;

import org.jspecify.annotations.NullMarked;
