/** The benchmark of refreshes: sets of queries, the changes that they are refreshed after, and the check of each result. */
package dev.firn.it.bench.refresh;
