/**
 * What Firn knows of a job's own Java types: the properties of records and beans, how their names match columns, and
 * which numbers convert without loss. It depends on no other package of Firn, so that all of them can use it.
 */
@NullMarked
package dev.firn.api.spi.beans;

import org.jspecify.annotations.NullMarked;
