/**
 * What the stored query of a dynamic table means: its binding, its sources, its stored columns and frozen region, and its
 * fingerprint.
 */
@NullMarked
package dev.firn.dynamic.internal.query;

import org.jspecify.annotations.NullMarked;
