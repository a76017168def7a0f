/** Stages and storage integrations, and the statements that list, move and remove staged files. */
@NullMarked
package dev.firn.external.internal.stage;

import org.jspecify.annotations.NullMarked;
