/** The folds, which bring stored groups up to date from their own state and the changed rows. */
@NullMarked
package dev.firn.dynamic.internal.fold;

import org.jspecify.annotations.NullMarked;
