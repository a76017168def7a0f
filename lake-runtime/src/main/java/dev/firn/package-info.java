/** The way in: open a {@link dev.firn.Lakehouse}, and work through a {@link dev.firn.Session}. */
package dev.firn;
