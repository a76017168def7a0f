/** The language that every lakehouse has, to which the runtime adds the features. */
@NullMarked
package dev.firn.statement.spi.core;

import org.jspecify.annotations.NullMarked;
