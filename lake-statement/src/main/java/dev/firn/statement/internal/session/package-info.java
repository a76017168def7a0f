/** The parameters of a session and of the account, and BEGIN, COMMIT and ROLLBACK. */
@NullMarked
package dev.firn.statement.internal.session;

import org.jspecify.annotations.NullMarked;
