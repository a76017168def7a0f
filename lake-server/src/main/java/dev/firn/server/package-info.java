/** A server that a job can embed, to serve its lakehouse to other engines: see {@link dev.firn.server.LakehouseServer}. */
@NullMarked
package dev.firn.server;

import org.jspecify.annotations.NullMarked;
