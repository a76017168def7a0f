/**
 * Files that are read together as one plan, the columns that they give, and the count of their good and bad records.
 */
@NullMarked
package dev.firn.external.internal.read.batch;

import org.jspecify.annotations.NullMarked;
