/** Infers columns and their types from staged files, for INFER_SCHEMA, USING TEMPLATE and schema evolution. */
@NullMarked
package dev.firn.external.internal.infer;

import org.jspecify.annotations.NullMarked;
