/** COPY INTO a table: choosing files, converting their records, and the load history. */
@NullMarked
package dev.firn.external.internal.load;

import org.jspecify.annotations.NullMarked;
