/** What the benchmarks share: timing and reporting, TPC-H's data, and the engines that Firn is measured against. */
package dev.firn.it.bench.harness;
