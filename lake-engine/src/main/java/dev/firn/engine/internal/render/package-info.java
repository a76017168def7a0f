/**
 * Renders plans as SQL. The renderers here write standard SQL, and each warehouse extends them with what its dialect
 * says differently.
 */
@NullMarked
package dev.firn.engine.internal.render;

import org.jspecify.annotations.NullMarked;
