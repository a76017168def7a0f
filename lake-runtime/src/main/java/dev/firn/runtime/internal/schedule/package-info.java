/** Finds the jobs that are due and runs them, once or in the background. */
@NullMarked
package dev.firn.runtime.internal.schedule;

import org.jspecify.annotations.NullMarked;
