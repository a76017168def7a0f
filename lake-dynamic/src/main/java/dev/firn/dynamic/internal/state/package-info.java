/** What the operators below the top of a query keep between refreshes, and the hidden tables that hold it. */
@NullMarked
package dev.firn.dynamic.internal.state;

import org.jspecify.annotations.NullMarked;
