/** What the definitions of this module's objects share. */
@NullMarked
package dev.firn.external.internal;

import org.jspecify.annotations.NullMarked;
