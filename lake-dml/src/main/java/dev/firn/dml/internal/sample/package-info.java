/** The TPC-H tables of SNOWFLAKE_SAMPLE_DATA, which are generated at their first use. */
@NullMarked
package dev.firn.dml.internal.sample;

import org.jspecify.annotations.NullMarked;
