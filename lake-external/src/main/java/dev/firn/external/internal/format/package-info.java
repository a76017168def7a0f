/** File formats: their options, their stored form, and the statements on named ones. */
@NullMarked
package dev.firn.external.internal.format;

import org.jspecify.annotations.NullMarked;
