/** The web console: its page, and the JSON that the page asks for. */
@NullMarked
package dev.firn.server.internal.console;

import org.jspecify.annotations.NullMarked;
