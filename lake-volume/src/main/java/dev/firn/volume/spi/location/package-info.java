/** Where files and event queues are, and how to reach them: URLs, providers, credentials and shared settings. */
@NullMarked
package dev.firn.volume.spi.location;

import org.jspecify.annotations.NullMarked;
