/** The settings of a lakehouse, from the builder, JDBC properties and the environment. */
@NullMarked
package dev.firn.runtime.internal.settings;

import org.jspecify.annotations.NullMarked;
