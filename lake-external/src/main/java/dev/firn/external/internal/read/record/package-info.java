/** What the readers of all formats share: the records of a file, its text, its columns and its errors. */
@NullMarked
package dev.firn.external.internal.read.record;

import org.jspecify.annotations.NullMarked;
