/** How a feature joins the language, and what each of its statements is given to work with. */
@NullMarked
package dev.firn.statement.spi;

import org.jspecify.annotations.NullMarked;
