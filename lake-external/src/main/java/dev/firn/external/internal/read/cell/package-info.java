/** Recognizes numbers and dates as people and spreadsheets write them in a cell. */
@NullMarked
package dev.firn.external.internal.read.cell;

import org.jspecify.annotations.NullMarked;
