/** The vocabulary that every module shares: names, SQL types, rows and errors. */
@NullMarked
package dev.firn.api;

import org.jspecify.annotations.NullMarked;
