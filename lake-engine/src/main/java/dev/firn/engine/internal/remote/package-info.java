/** What any cluster needs to read and write tables: scratch Iceberg tables that name the files which Firn planned. */
@NullMarked
package dev.firn.engine.internal.remote;

import org.jspecify.annotations.NullMarked;
