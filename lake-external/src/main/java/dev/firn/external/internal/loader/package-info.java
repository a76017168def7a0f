/** The loader of local files, which works out their format and creates the table from them. */
@NullMarked
package dev.firn.external.internal.loader;

import org.jspecify.annotations.NullMarked;
