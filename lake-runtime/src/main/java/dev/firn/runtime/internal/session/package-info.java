/** A session: the statement interpreter, joined to the typed API of each feature. */
@NullMarked
package dev.firn.runtime.internal.session;

import org.jspecify.annotations.NullMarked;
