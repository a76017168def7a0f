/** Opens a lakehouse: wires the modules together, and owns its parts and sessions until it is closed. */
@NullMarked
package dev.firn.runtime.internal.lake;

import org.jspecify.annotations.NullMarked;
