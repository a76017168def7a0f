/** Runs Jetty, authenticates each request, and hands it to the handler of a feature. */
@NullMarked
package dev.firn.server.internal;

import org.jspecify.annotations.NullMarked;
