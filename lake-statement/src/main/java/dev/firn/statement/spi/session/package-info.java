/** What a session remembers between statements. */
@NullMarked
package dev.firn.statement.spi.session;

import org.jspecify.annotations.NullMarked;
