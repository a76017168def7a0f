/** What the server and the command need from a lakehouse and its sessions, beyond the public API. */
@NullMarked
package dev.firn.runtime.spi;

import org.jspecify.annotations.NullMarked;
