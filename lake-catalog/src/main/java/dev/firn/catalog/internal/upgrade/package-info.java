/** Checks a lakehouse when it is opened: makes a new one's first objects, and upgrades an older storage format. */
@NullMarked
package dev.firn.catalog.internal.upgrade;

import org.jspecify.annotations.NullMarked;
