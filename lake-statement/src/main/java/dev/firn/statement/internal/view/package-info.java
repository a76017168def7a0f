/** Views. */
@NullMarked
package dev.firn.statement.internal.view;

import org.jspecify.annotations.NullMarked;
