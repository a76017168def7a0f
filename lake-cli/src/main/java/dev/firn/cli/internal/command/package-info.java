/** The subcommands of {@code firn}, each a thin caller of the library. */
@NullMarked
package dev.firn.cli.internal.command;

import org.jspecify.annotations.NullMarked;
