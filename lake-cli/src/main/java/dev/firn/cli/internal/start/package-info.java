/** Programs that the launcher runs once for each new jar, so that later starts are faster. */
@NullMarked
package dev.firn.cli.internal.start;

import org.jspecify.annotations.NullMarked;
