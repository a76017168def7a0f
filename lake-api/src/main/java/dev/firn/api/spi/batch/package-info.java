/**
 * The form in which a result travels from a warehouse to its reader: batches of rows, held by column. It depends on no
 * other package of Firn, so that the public package can use it.
 */
@NullMarked
package dev.firn.api.spi.batch;

import org.jspecify.annotations.NullMarked;
