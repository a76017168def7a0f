/** Takes the events that a bucket posts about its files. */
@NullMarked
package dev.firn.server.internal.webhook;

import org.jspecify.annotations.NullMarked;
