/** The logical plan and its typed expressions, with their visitors, builders and stored encoding. */
@NullMarked
package dev.firn.sql.spi.plan;

import org.jspecify.annotations.NullMarked;
