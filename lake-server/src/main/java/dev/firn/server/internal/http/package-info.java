/** What every handler shares: the request's caller, and responses and errors in the JSON of Iceberg's REST protocol. */
@NullMarked
package dev.firn.server.internal.http;

import org.jspecify.annotations.NullMarked;
