package dev.firn.external;

import dev.firn.api.ObjectCollection;

/**
 * The pipes of a lakehouse. {@link #createOrAlter} keeps a pipe's load history, and whether it is paused. As in Snowflake,
 * it changes neither the COPY statement nor whether the pipe loads automatically.
 */
public interface Pipes extends ObjectCollection<PipeSpec, Pipe> {}
