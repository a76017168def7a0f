/** The delta rules, which work out how the rows of a plan changed from how its sources did. Each rule has a file. */
@NullMarked
package dev.firn.dynamic.internal.delta;

import org.jspecify.annotations.NullMarked;
