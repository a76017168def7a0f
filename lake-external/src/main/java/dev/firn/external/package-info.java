/** Files outside tables: stages, file formats, external tables that read files in place, and pipes and loads that copy them. */
@NullMarked
package dev.firn.external;

import org.jspecify.annotations.NullMarked;
