/** AUTO_DETECT: finds a text file's encoding, delimiter, header and total rows, and how it spells numbers and dates. */
@NullMarked
package dev.firn.external.internal.read.detect;

import org.jspecify.annotations.NullMarked;
