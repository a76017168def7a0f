/** Marks the members of public types that are not part of the promised API. */
@NullMarked
package dev.firn.api.spi.annotation;

import org.jspecify.annotations.NullMarked;
