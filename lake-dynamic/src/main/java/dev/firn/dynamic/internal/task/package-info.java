/** Tasks: their service, statements and typed API, the graphs that they form, and the jobs that run them. */
@NullMarked
package dev.firn.dynamic.internal.task;

import org.jspecify.annotations.NullMarked;
